import type { Conversion, Rewrite } from "./rewrite.ts";

function backend(old: Rewrite): void {
  old.move("serviceName", "service.name");
  old.move("servicePort", typeof old.get("servicePort") === "string" ? "service.port.name" : "service.port.number");
}

export const ingress: Conversion = (object) => {
  object.move("spec.backend", "spec.defaultBackend");
  backend(object.at("spec.defaultBackend"));
  for (const path of object.each("spec.rules").flatMap((rule) => rule.each("http.paths"))) {
    backend(path.at("backend"));
    path.fill("pathType", "ImplementationSpecific");
  }
};

/** Version 1 ignores writes to what is left of the topology. */
export const endpointSlice: Conversion = (object) => {
  for (const endpoint of object.each("endpoints")) {
    if (!endpoint.has("nodeName")) endpoint.copy('topology["kubernetes.io/hostname"]', "nodeName");
    endpoint.copy('topology["topology.kubernetes.io/zone"]', "zone");
    endpoint.remove("topology");
  }
};
