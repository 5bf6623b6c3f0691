import { expect, test } from "vitest";
import { pod, review } from "../support/objects.ts";
import { worker } from "../support/worker.ts";

const services = {
  closed: worker({}),
  private: worker({ KUBEVERDICT_ADMIN_TOKEN: "right" }),
  public: worker({ KUBEVERDICT_ADMIN_TOKEN: "right", KUBEVERDICT_PUBLIC: "true" }),
};

test.each([
  ["closed", undefined, 401],
  ["closed", "Bearer ", 401],
  ["closed", "Bearer undefined", 401],
  ["private", undefined, 401],
  ["private", "Bearer wrong", 401],
  ["private", "Basic right", 401],
  ["private", "Bearer right", 200],
  ["public", undefined, 200],
  ["public", "Bearer wrong", 401],
])("a %s service answers %s with %i", async (service, authorization, status) => {
  for (const path of ["/v1/evaluate", "/v1/admit"]) {
    const response = await services[service].post(path, review(pod), authorization && { authorization });
    expect(response.status).toBe(status);
  }
});

test("health and the API's description need no token", async () => {
  expect(await (await services.closed.send("/healthz")).json()).toEqual({ status: "ok" });
  const document = await (await services.closed.send("/openapi.json")).json();
  expect(Object.keys(document.paths)).toEqual(expect.arrayContaining(["/v1/evaluate", "/v1/admit", "/healthz"]));
  expect(document.paths["/v1/evaluate"].post.parameters.map(({ name }) => name)).toContain("modules");
  expect(document.components.schemas.Verdict.required).toContain("results");
});

test("a caller that is still sending a large body sees the refusal", async () => {
  for (let attempt = 0; attempt < 5; attempt++) {
    expect((await services.private.post("/v1/evaluate", "#".repeat(8_000_000))).status).toBe(401);
  }
});
