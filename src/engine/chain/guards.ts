import { labelsOf, metadataOf, nameOf, namespaceOf } from "../../kubernetes/identity.ts";
import type { Manifest } from "../../manifest/manifest.ts";
import { Unknowable } from "../../policy/expression.ts";
import { type FieldPath, startsWith } from "../../primitives/field-path.ts";
import { canonicalJson, type JsonObject, omit } from "../../primitives/json.ts";
import { getOrCreate, lazy } from "../../primitives/lazy.ts";
import { quote } from "../../primitives/wording.ts";
import { isUnreliable } from "../cluster-facts.ts";
import { folderOf, type Member } from "../company.ts";
import { type Context, NAMESPACE_KIND, unknownFacts } from "../context.ts";
import type { Index } from "../object-index.ts";
import type { Unknown } from "../unknowns.ts";
import { DEFAULTS_READ, LIMIT_RANGE_KIND, QUOTA_KIND } from "./needs.ts";
import { LABEL_PREFIX } from "./pod-security.ts";

/** What guards one namespace. */
export interface Guard {
  /** As it will be once the manifests are applied. */
  readonly namespace: JsonObject | undefined;
  readonly limitRanges: readonly JsonObject[];
  /** It has a LimitRange or a quota. */
  readonly isBounded: boolean;
  /** Why some of this is not known. */
  readonly gap: Unknowable | undefined;
}

const byNamespace = (standard: string): Index => ({
  name: `namespace ${standard}`,
  keysOf: (object) => [namespaceOf(object) || standard],
});

/** An unknown value that may change what a guard refuses. A label of a team does not. */
function unknownIn({ manifest, unknowns }: Member): Unknown | undefined {
  const isNamespace = manifest.object.kind === "Namespace";
  const read: FieldPath = isNamespace ? ["metadata", "labels"] : ["spec"];
  const isWithin = ({ path, atKey }: Unknown): boolean =>
    startsWith(path, read) && (!isNamespace || atKey || String(path[2]).startsWith(LABEL_PREFIX));
  return unknowns?.find(
    (each) =>
      startsWith(read, each.path) ||
      startsWith(each.path, ["metadata", isNamespace ? "name" : "namespace"]) ||
      isWithin(each),
  );
}

/** The Namespaces, LimitRanges and quotas among the facts and the manifests. A manifest takes the place of its fact. */
export class Guards {
  private readonly context: Context;
  private readonly known = new Map<string, Guard>();
  private readonly memberOf: () => Map<JsonObject, Member>;

  constructor(context: Context) {
    this.context = context;
    this.memberOf = lazy(() => new Map(context.members.map((member) => [member.manifest.object, member])));
  }

  of(name: string): Guard {
    return this.known.get(name) ?? getOrCreate(this.known, name, () => this.gather(name));
  }

  /** Why the objects of these kinds may not be the ones that guard a manifest in the namespace. */
  doubtAbout(kinds: readonly string[], name: string, judged: Manifest): string | undefined {
    const contents = new Map<string, string>();
    for (const member of this.written(kinds, name)) {
      const { manifest } = member;
      const { object } = manifest;
      const what = `the ${object.kind} ${quote(nameOf(object))}`;
      if (unknownIn(member)) return `a part of ${what} is still to come.`;
      const content = canonicalJson([labelsOf(object), object.spec ?? {}]);
      if (getOrCreate(contents, what, () => content) !== content) return `the manifests define ${what} in two ways.`;
      const isAstray =
        object.kind !== "Namespace" &&
        namespaceOf(object) === "" &&
        folderOf({ manifest }) !== folderOf({ manifest: judged });
      if (isAstray && !this.context.environment) return `${what} names no namespace, and lies in another folder.`;
    }
    return undefined;
  }

  private written(kinds: readonly string[], name: string): Member[] {
    return kinds.flatMap((kind) => this.copies(kind, name)).flatMap((each) => this.memberOf().get(each) ?? []);
  }

  /** A level or a bound that is still to come refuses nothing, which must not read as a pass. */
  private stillToCome(name: string): Unknowable | undefined {
    for (const member of this.written([NAMESPACE_KIND, LIMIT_RANGE_KIND, QUOTA_KIND], name)) {
      const [unknown, { object }] = [unknownIn(member), member.manifest];
      if (unknown)
        return new Unknowable(
          unknown.reason,
          `A part of the ${object.kind} ${quote(nameOf(object))} is not known. ${unknown.message}`,
        );
    }
    return undefined;
  }

  private copies(kind: string, name: string): readonly JsonObject[] {
    const { peers, namespace } = this.context;
    return kind === NAMESPACE_KIND ? peers.named(kind, name) : peers.lookUp(kind, byNamespace(namespace), name);
  }

  private gather(name: string): Guard {
    const { context } = this;
    const [ofNamespaces, ofRanges] = [
      context.knowledgeOf(NAMESPACE_KIND),
      context.knowledgeOf(LIMIT_RANGE_KIND, name, () => DEFAULTS_READ),
    ];
    if (isUnreliable(ofNamespaces) || isUnreliable(ofRanges)) {
      const gap = isUnreliable(ofRanges)
        ? unknownFacts(ofRanges, "LimitRange")
        : unknownFacts(ofNamespaces, "Namespace");
      return {
        namespace: isUnreliable(ofNamespaces) ? undefined : this.applied(name),
        limitRanges: [],
        isBounded: false,
        gap,
      };
    }
    const ranges = new Map(this.copies(LIMIT_RANGE_KIND, name).map((range) => [nameOf(range), range]));
    const hasQuota =
      this.copies(QUOTA_KIND, name).length > 0 || isUnreliable(context.knowledgeOf(QUOTA_KIND, name, () => ({})));
    return {
      namespace: this.applied(name),
      limitRanges: Array.from(ranges.values(), (range) => context.stored(range)),
      isBounded: ranges.size > 0 || hasQuota,
      gap: this.stillToCome(name),
    };
  }

  /** Applying a Namespace keeps the labels that others gave it, and removes those that its earlier version did. */
  private applied(name: string): JsonObject | undefined {
    const [live, last] = [
      this.context.trusted.find(NAMESPACE_KIND, name),
      this.context.peers.find(NAMESPACE_KIND, name),
    ];
    const manifest = last && live && this.memberOf().get(last)?.manifest;
    if (!manifest) return last;
    const removed = Object.keys(labelsOf(this.context.earlierVersionOf?.(manifest)));
    const labels = { ...omit(labelsOf(live), removed), ...labelsOf(last) };
    return { ...last, metadata: { ...metadataOf(live), ...metadataOf(last), labels } };
  }
}
