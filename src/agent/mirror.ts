import type { ClusterApi } from "../cluster/api.ts";
import { type ClusterFacts, FactCopy, type KeptFields, WHOLE } from "../engine/cluster-facts.ts";
import { NAMESPACE_KIND } from "../engine/context.ts";
import type { FactNeed } from "../engine/fact-needs.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { type Change, objectKey, Reflector, type Surroundings } from "./reflector.ts";

const keyOf = ({ kind, namespace }: FactNeed): string => `${kind} ${namespace}`;

/** The facts that a profile needs, as the cluster had them a moment ago. */
export class Mirror {
  readonly api: ClusterApi;
  readonly reflectors = new Map<string, Reflector>();
  private readonly around: Surroundings;
  private definitionChanges = 0;

  constructor(api: ClusterApi, onChange: (reflector: Reflector, change?: Change) => void) {
    this.api = api;
    this.around = {
      api,
      copy: new FactCopy(),
      definitionCount: () => this.definitionChanges,
      mayExist: (name) => {
        const namespaces = this.reflectorFor({ kind: NAMESPACE_KIND, namespace: "" });
        return !namespaces?.freshUntil || namespaces.objects.has(objectKey("", name));
      },
      onChange: (reflector, change) => {
        if (reflector.need.kind === DEFINITION_KIND) this.definitionChanges++;
        onChange(reflector, change);
      },
    };
  }

  /** A kind that may not be listed does not hold the agent back: its rules are skipped. */
  get isSettled(): boolean {
    return [...this.reflectors.values()].every(({ hasTried }) => hasTried);
  }

  /** Watches these kinds, and no others. Of a kind that is not among `fields`, it keeps whole objects. */
  follow(needs: readonly FactNeed[], fields?: ReadonlyMap<string, KeptFields>): void {
    const wanted = new Map(needs.map((need) => [keyOf(need), need]));
    for (const [key, reflector] of this.reflectors)
      if (!wanted.has(key) && this.reflectors.delete(key)) reflector.stop();
    for (const [key, need] of wanted) {
      const [kept, reflector] = [fields?.get(need.kind) ?? WHOLE, this.reflectors.get(key)];
      if (reflector) reflector.keep(kept);
      else this.reflectors.set(key, new Reflector(need, kept, this.around));
    }
  }

  /** The one that watches these objects, and maybe more. */
  reflectorFor(need: FactNeed): Reflector | undefined {
    return this.reflectors.get(keyOf({ ...need, namespace: "" })) ?? this.reflectors.get(keyOf(need));
  }

  /** A kind that has not been listed is stale, and not empty. So are `staleKinds`. */
  facts(staleKinds: readonly string[] = []): ClusterFacts {
    const coverage = Array.from(this.reflectors.values(), ({ need, freshUntil, fields }) => ({
      ...need,
      fields,
      freshUntil: staleKinds.includes(need.kind) ? 0 : freshUntil,
    }));
    return this.around.copy.covering(coverage);
  }
}
