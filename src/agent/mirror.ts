import type { ClusterApi } from "../cluster/api.ts";
import { ClusterFacts } from "../engine/cluster-facts.ts";
import { NAMESPACE_KIND } from "../engine/context.ts";
import type { FactNeed } from "../engine/fact-needs.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { type Change, Reflector, type Surroundings } from "./reflector.ts";

const keyOf = ({ kind, namespace }: FactNeed): string => `${kind} ${namespace}`;

/** The facts that a profile needs, as the cluster has them now. */
export class Mirror {
  readonly reflectors = new Map<string, Reflector>();
  private readonly around: Surroundings;
  private indexed: ClusterFacts | undefined;
  private definitionChanges = 0;

  constructor(api: ClusterApi, onChange: (reflector: Reflector, change?: Change) => void) {
    this.around = {
      api,
      definitionCount: () => this.definitionChanges,
      mayExist: (name) => {
        const namespaces = this.reflectors.get(keyOf({ kind: NAMESPACE_KIND, namespace: "" }));
        return !namespaces?.freshUntil || namespaces.objects.has(`/${name}`);
      },
      onChange: (reflector, change) => {
        this.indexed = undefined;
        if (reflector.need.kind === DEFINITION_KIND) this.definitionChanges++;
        onChange(reflector, change);
      },
    };
  }

  /** A kind that may not be listed does not hold the agent back: its rules are skipped. */
  get isSettled(): boolean {
    return [...this.reflectors.values()].every(({ hasTried }) => hasTried);
  }

  /** Watches these kinds, and no others. */
  follow(needs: readonly FactNeed[]): void {
    const wanted = new Map(needs.map((need) => [keyOf(need), need]));
    for (const [key, reflector] of this.reflectors)
      if (!wanted.has(key) && this.reflectors.delete(key)) reflector.stop();
    for (const [key, need] of wanted)
      if (!this.reflectors.has(key)) this.reflectors.set(key, new Reflector(need, this.around));
    this.indexed = undefined;
  }

  facts(): ClusterFacts {
    const listed = [...this.reflectors.values()].filter(({ freshUntil }) => freshUntil > 0);
    this.indexed ??= ClusterFacts.of(
      listed.flatMap(({ objects }) => [...objects.values()]),
      [],
    );
    return this.indexed.covering(listed.map(({ need, freshUntil }) => ({ ...need, freshUntil })));
  }
}
