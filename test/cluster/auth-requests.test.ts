import { expect, test } from "vitest";
import { missingRequests } from "../../src/engine/missing-needs.ts";
import { eventually } from "../support/cluster.ts";
import { guardedCluster } from "../support/guarded-cluster.ts";
import { configMap, moduleWith, resource, review } from "../support/objects.ts";

const BEARER = "bearer-4be1c7";
const WEBHOOK = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/kubeverdict";
const [AUTHN, AUTHZ] = ["authentication.k8s.io/v1", "authorization.k8s.io/v1"];
const resourceAttributes = { namespace: "default", verb: "get", resource: "pods" };
const REQUESTS = [
  [`/apis/${AUTHN}/tokenreviews`, AUTHN, "TokenReview", { token: BEARER }],
  [`/apis/${AUTHN}/selfsubjectreviews`, AUTHN, "SelfSubjectReview"],
  [`/apis/${AUTHZ}/subjectaccessreviews`, AUTHZ, "SubjectAccessReview", { user: "a", resourceAttributes }],
  [`/apis/${AUTHZ}/selfsubjectaccessreviews`, AUTHZ, "SelfSubjectAccessReview", { resourceAttributes }],
  [`/apis/${AUTHZ}/selfsubjectrulesreviews`, AUTHZ, "SelfSubjectRulesReview", { namespace: "default" }],
  [
    `/apis/${AUTHZ}/namespaces/default/localsubjectaccessreviews`,
    AUTHZ,
    "LocalSubjectAccessReview",
    { user: "a", resourceAttributes },
  ],
  ["/api/v1/namespaces/default/serviceaccounts/app/token", AUTHN, "TokenRequest", {}],
];

const guarded = await guardedCluster({
  modules: [
    moduleWith([
      { name: "all", each: "Object", require: "false" },
      { name: "named", each: ["TokenReview", "SubjectAccessReview"], require: "false" },
      { name: "tokens", each: "Object", subresources: ["token"], require: "false" },
    ]),
  ],
  profile: { modules: [{ use: "own" }] },
  existing: [resource("v1", "ServiceAccount", "app")],
  probe: configMap,
});
const { cluster, relay, call } = guarded;

const statuses = () =>
  Promise.all(
    REQUESTS.map(async ([path, apiVersion, kind, spec]) => {
      const { status } = await cluster.send("POST", path, { apiVersion, kind, ...(spec && { spec }) });
      return status;
    }),
  );
const ALL_CREATED = REQUESTS.map(() => 201);

test("with no agent, a closed webhook for every object still lets people log in and get tokens", async () => {
  await guarded.agent.stop();
  expect((await guarded.apply(configMap)).stderr).toContain("failed calling webhook");
  expect(await statuses()).toEqual(ALL_CREATED);
  const { rules } = (await cluster.send("GET", WEBHOOK)).body.webhooks[0];
  expect(rules.flatMap(({ apiGroups }) => apiGroups).filter((group) => group.startsWith("auth"))).toEqual([]);
});

test("nor is it sent Events, until a rule names them and install has run again", async () => {
  const event = resource("v1", "Event", "started", { involvedObject: { kind: "Pod", namespace: "default" } });
  expect((await cluster.send("POST", "/api/v1/namespaces/default/events", event)).status).toBe(201);
  const { rules } = (await cluster.send("GET", WEBHOOK)).body.webhooks[0];
  const needed = { apiGroups: [""], apiVersions: ["*"], operations: ["CREATE"], resources: ["events", "secrets"] };
  expect(missingRequests([needed], rules)).toEqual(["events"]);
});

test("those that reach the agent all the same are allowed, and go no further", async () => {
  const patch = [{ op: "remove", path: "/webhooks/0/matchConditions" }];
  await cluster.send("PATCH", WEBHOOK, patch, { "content-type": "application/json-patch+json" });
  await eventually(async () => (await statuses()).every((status) => status === 500));
  await guarded.startAgent();
  expect(await statuses()).toEqual(ALL_CREATED);
  const sent = relay.traffic.map(({ body }) => body).join() + guarded.agent.log();
  for (const text of [BEARER, ...REQUESTS.map(([, , kind]) => kind)]) expect(sent).not.toContain(text);
});

test("the service allows one from an API server that calls it directly", async () => {
  const tokenReview = review({ apiVersion: AUTHN, kind: "TokenReview", spec: { token: BEARER } });
  expect((await call("POST", "/v1/clusters/east/admit", tokenReview)).body.response.allowed).toBe(true);
});
