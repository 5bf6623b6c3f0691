import { onTestFinished } from "vitest";
import { folderWith, serve } from "./cli.ts";
import { change, moduleWith, profileWith } from "./objects.ts";

export const ADMIN = "the-first-token-of-all";

/** Calls a service. A list is sent as several documents. */
export function client(url, standardToken = ADMIN) {
  return async (method, path, body, { token = standardToken, headers } = {}) => {
    const text =
      typeof body === "object"
        ? [body]
            .flat()
            .map((each) => JSON.stringify(each))
            .join("\n")
        : body;
    const response = await fetch(`${await url}${path}`, {
      method,
      body: text,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    const content = await response.text();
    const isJson = /\bjson/.test(response.headers.get("content-type") ?? "");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(content) : content };
  };
}

/** The built bundle on bare workerd, for one test. */
export async function startService(args = [], wrapper = []) {
  const service = await serve(
    args.length > 0 ? args : [`--data=${folderWith({})}`],
    {
      KUBEVERDICT_ADMIN_TOKEN: ADMIN,
    },
    wrapper,
  );
  onTestFinished(service.stop);
  return { ...service, call: client(service.url), env: { KUBEVERDICT_URL: service.url, KUBEVERDICT_TOKEN: ADMIN } };
}

/** A module that allows a Deployment this many replicas. */
export const replicaLimit = (version, most) =>
  change(moduleWith([{ name: "replicas", each: "DeploymentSpec", fields: { replicas: { max: most } } }]), {
    "metadata.version": version,
  });

export const profileUsing = (...uses) =>
  profileWith({ modules: uses.map((use) => (typeof use === "string" ? { use } : use)) });
