import fc from "fast-check";
import { expect } from "vitest";
import { readDocuments } from "../../src/manifest/document.ts";
import { editDocument } from "../../src/manifest/editing/document.ts";
import { Draft } from "../../src/manifest/editing/draft.ts";
import { mendSource } from "../../src/manifest/editing/mend.ts";
import { Source } from "../../src/manifest/source.ts";
import { withEdits } from "../../src/primitives/edit.ts";
import { isObject } from "../../src/primitives/json.ts";
import { verdictOn } from "../support/judge.ts";
import { spell, styles } from "./spelling.ts";
import { anyValue, CASES, oneOf, property, sitesOf } from "./support.ts";

const read = (text) => [...readDocuments(new Source("app.yaml", text))][0].value;
const objects = oneOf(CASES.map(({ object }) => object));

function editAt(object, { op, where, other, value }) {
  const sites = sitesOf(object).slice(1);
  const { path } = sites[where % sites.length];
  const mappings = sitesOf(object).filter(
    (site) => isObject(site.value) && !path.every((step, at) => site.path[at] === step),
  );
  const fresh = [...mappings[other % mappings.length].path, "fresh", ...(other % 3 ? [] : ["inner"])];
  if (op === "add") return { op: "set", path: fresh, value };
  if (op === "set" || op === "remove") return { op, path, value };
  return { op, from: path, path: fresh };
}

const wishes = fc.record({
  op: oneOf(["set", "add", "remove", "move", "copy"]),
  where: fc.nat(),
  other: fc.nat(),
  value: anyValue,
});

property(
  "every edit can be made in every style",
  1000,
  [objects, styles, wishes, fc.nat(9)],
  (object, style, wish, dice) => {
    const syntax = dice === 0 && !sitesOf(object).some(({ value }) => typeof value === "bigint") ? "json" : "yaml";
    const text = syntax === "json" ? JSON.stringify(object, null, style.listIndent) : spell(object, style);
    const edit = editAt(object, wish);
    const after = editDocument(new Draft(text, syntax), [[edit]]).draft.text;
    expect(read(after), `${JSON.stringify(edit)} in\n${text}`).toEqual(withEdits(object, [edit]));
    if (syntax === "json") JSON.parse(after);
    if (style.newline === "\r\n" && syntax === "yaml") expect(after).not.toMatch(/[^\r]\n/);
    // An addition only inserts.
    if (wish.op === "add" && !/\{ *\}/.test(text)) {
      let head = 0;
      while (head < text.length && text[head] === after[head]) head++;
      expect(after.endsWith(text.slice(head))).toBe(true);
    }
  },
);

const cronJob = (apiVersion, container) => ({
  apiVersion,
  kind: "CronJob",
  metadata: { name: "report", labels: { team: "shop" } },
  spec: {
    schedule: "0 6 * * *",
    jobTemplate: {
      spec: {
        template: {
          spec: {
            restartPolicy: "Never",
            containers: ["main", "side"].map((name) => ({
              name,
              image: "registry.example/report:1.4.0",
              ...container,
            })),
          },
        },
      },
    },
  },
});
const HARDENED = {
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  seccompProfile: { type: "RuntimeDefault" },
  capabilities: { drop: ["ALL"] },
};
/** The fields of a container, with a fault and without. */
const FAULTS = [
  [{ env: [{ name: "A", value: 4 }] }, { env: [{ name: "A", value: "4" }] }],
  [{ args: ["x", true] }, { args: ["x", "true"] }],
  [{ ports: [{ containerPort: "80" }] }, { ports: [{ containerPort: 80 }] }],
  [{ workingDri: "/app" }, { workingDir: "/app" }],
  [{ imagePullPolicy: "always" }, { imagePullPolicy: "Always" }],
  [{ resources: { limits: { memory: "512m" } } }, { resources: { limits: { memory: "512Mi" } } }],
  [{ securityContext: { runAsGroup: 5 } }, { securityContext: { runAsGroup: 5, ...HARDENED } }],
];

function mendedOnce(text) {
  const [{ findings }] = verdictOn(text, { modules: "kubernetes,runnable,pod-security-restricted" }).results;
  return mendSource(new Source("app.yaml", text), findings).text;
}

property(
  "mending changes only the intended fields, keeps every comment and anchor, and comes to rest",
  120,
  [fc.subarray(FAULTS), oneOf(["batch/v1", "batch/v1beta1"]), styles],
  (faults, apiVersion, style) => {
    const [broken, whole] = [0, 1].map((side) => Object.assign({}, ...faults.map((pair) => pair[side])));
    const text = spell(cronJob(apiVersion, broken), style);
    const after = mendedOnce(mendedOnce(text));
    expect(read(after)).toEqual(cronJob("batch/v1", { securityContext: HARDENED, ...whole }));
    expect(after.match(/# .*|&a\d+/g)).toEqual(text.match(/# .*|&a\d+/g));
    expect(mendedOnce(after)).toBe(after);
  },
);
