import { expect, test } from "vitest";
import { folderWith, run } from "../support/cli.ts";
import { change, privilegedPod, resource } from "../support/objects.ts";

test("a snapshot from before the admission chain gives Pod Security, and says what it lacks", () => {
  const labels = { "pod-security.kubernetes.io/enforce": "baseline" };
  const items = [change(resource("v1", "Namespace", "default"), { "metadata.labels": labels })];
  const cwd = folderWith({
    "app.json": privilegedPod,
    "saved/snapshot.json": { format: 1, kubernetes: "1.33", takenAt: "2026-01-01T00:00:00.000Z" },
    "saved/facts/core_Namespace.json": { apiVersion: "v1", kind: "NamespaceList", items },
    "saved/schemas/none.json": {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinitionList",
      items: [],
    },
  });
  const check = (...flags) =>
    JSON.parse(run(["check", "app.json", "--snapshot=saved", "--format=json", ...flags], { cwd }).stdout);
  expect(check()).toMatchObject({
    results: [{ findings: [{ rule: "admission-chain/pod-security" }] }],
    notes: [expect.stringContaining("The snapshot has no LimitRange")],
  });
  expect(check("--modules=kubernetes").notes).toBeUndefined();
});
