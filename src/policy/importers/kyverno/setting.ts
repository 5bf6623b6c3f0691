import { groupVersionKind } from "../../../kubernetes/identity.ts";
import { Catalog } from "../../../kubernetes/kinds.ts";
import type { Manifest } from "../../../manifest/manifest.ts";
import { textsIn, valueAt } from "../../../primitives/field-path.ts";
import { digestOf } from "../../digest.ts";
import type { Lookup } from "../../validating/cluster-view.ts";
import type { Filter } from "../../validating/filter.ts";
import type { Intake } from "../importer.ts";
import { notRun, refuseIfGiven } from "../unrunnable.ts";
import { kyvernoDialect, LEAVE_IT } from "./dialect.ts";
import { type Excepting, withExceptions } from "./exceptions.ts";
import { reachOf } from "./installation.ts";
import { lookupsIn } from "./resources.ts";
import type { Kyverno } from "./shapes.ts";

const OTHER_MODE = notRun("an evaluation mode other than Kubernetes", LEAVE_IT);

/** Whether a policy judges Kubernetes objects at all, and not other JSON. */
export function isForKubernetes({ object }: Manifest, intake: Intake): boolean {
  const path = ["spec", "evaluation", "mode"];
  if (["Kubernetes", ""].includes(String(valueAt(object, path) ?? ""))) return true;
  refuseIfGiven(OTHER_MODE, object.kind, path, intake);
  return false;
}

interface Setting extends Excepting {
  readonly name: string;
  readonly digest: string;
  readonly filter: Filter | undefined;
  /** Only for expressions that compile. */
  lookups(): Lookup[];
}

/** What the policies of policies.kyverno.io have in common. */
export function settingOf(document: Manifest, { metadata }: Kyverno["any"], intake: Intake): Setting {
  const { isNamespaced } = intake;
  const documents = [document, ...intake.companions].map(({ object }) => object);
  const expressions = documents
    .flatMap(({ spec = null }) => [...textsIn(spec)])
    .filter(({ path, atKey }) => !atKey && ["expression", "messageExpression"].includes(String(path.at(-1))));
  return {
    name: metadata.name,
    digest: digestOf(documents),
    filter: reachOf(document, intake),
    lookups: () =>
      lookupsIn(
        expressions.map(({ text }) => text),
        isNamespaced ? (metadata.namespace ?? "") : undefined,
        (apiVersion, kind) => new Catalog().find(groupVersionKind({ apiVersion, kind })).resource,
      ),
    ...withExceptions(intake.companions, kyvernoDialect(isNamespaced)),
  };
}
