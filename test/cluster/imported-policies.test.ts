import { expect, test } from "vitest";
import { eventually } from "../support/cluster.ts";
import {
  anyOf,
  clusterPolicy,
  constraint,
  policyException,
  template,
  validatingPolicy,
  withCel,
} from "../support/foreign-policies.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { change, configMap, deployment, resource } from "../support/objects.ts";

const allowed = change(configMap, { "metadata.name": "allowed", data: { image: "nginx:1.27" } });
const other = change(deployment, { "spec.template.spec.containers[0].image": "nginx:1.28" });
const policies = [
  validatingPolicy(
    "object.spec.containers.all(c, c.image == resource.Get('v1', 'configmaps', 'default', 'allowed').data.image)",
  ),
  policyException("object.metadata.name == 'excepted'"),
  change(clusterPolicy({ match: anyOf({ kinds: ["ServiceAccount"], names: ["robot-*"] }) }), {
    "metadata.name": "robots",
  }),
  template(withCel("variables.anyObject.metadata.name != variables.params.name")),
  constraint({ match: { kinds: [{ apiGroups: [""], kinds: ["ConfigMap"] }] }, parameters: { name: "taken" } }, "names"),
];

const { apply } = await guardedCluster({
  publications: { "moved/1.0.0": policies },
  profile: { modules: [{ use: "moved" }] },
  existing: [allowed],
  probe: other,
});

/** The rule that denies it. */
async function denialOf(object) {
  const { status, stderr } = await apply(object, "--dry-run=server");
  return status === 0 ? undefined : (/denied the request:.*?(\w+\/(?:rule|validation-1))/s.exec(stderr)?.[1] ?? stderr);
}

test("the agent enforces published policies of Kyverno and Gatekeeper", async () => {
  const objects = [
    other,
    resource("v1", "ServiceAccount", "robot-1"),
    change(configMap, { "metadata.name": "taken" }),
    deployment,
    change(other, { "metadata.name": "excepted" }),
    resource("v1", "ServiceAccount", "person"),
    configMap,
  ];
  const denials = await Promise.all(objects.map(denialOf));
  expect(denials).toEqual(["own/validation-1", "robots/rule", "names/validation-1", ...Array(4).fill(undefined)]);
});

test("resource.Get follows the cluster", async () => {
  await apply(change(allowed, { "data.image": "nginx:1.28" }));
  await eventually(async () => (await denialOf(other)) === undefined);
  expect(await denialOf(deployment)).toBe("own/validation-1");
});
