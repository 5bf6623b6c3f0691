import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { retirements } from "../../src/kubernetes/api-history.ts";
import { readDocuments } from "../../src/manifest/document.ts";
import { mendSource } from "../../src/manifest/editing/mend.ts";
import { Source } from "../../src/manifest/source.ts";

import { resultOf } from "./judge.ts";

const valuesIn = (text) => [...readDocuments(new Source("app.yaml", text))].map(({ value }) => value);
const samples = valuesIn(readFileSync(new URL("retired.yaml", import.meta.url)));

/** An object of each retired version that has a successor. */
export const RETIRED = [...retirements]
  .filter(([, { replacement }]) => !replacement.includes(" "))
  .map(([id, retirement]) => {
    const [apiVersion, kind] = id.split(/\/(?=\w+$)/);
    const sample = samples.findLast((each) => each.kind === kind && (each.apiVersion ?? apiVersion) === apiVersion);
    return { id, ...retirement, object: { apiVersion, kind, metadata: { name: "sample" }, ...sample } };
  });

/** What the editor makes of an object's text. */
export function converted(object) {
  const text = dump(object);
  const finding = resultOf(text, { modules: "kubernetes" }).findings.find(({ path }) => path === "apiVersion");
  return { safe: finding.mend?.safe, object: valuesIn(mendSource(new Source("app.yaml", text), [finding]).text)[0] };
}
