import { evaluateRemotely, type Part } from "../client/client.ts";
import { evaluate, toVerdict } from "../engine/evaluate.ts";
import type { Verdict } from "../engine/verdict.ts";
import { Source } from "../manifest/source.ts";
import type { Selection } from "../policy/selection.ts";
import type { Judging, Request } from "../repository/judge.ts";
import { readSources } from "./files.ts";
import type { InputOptions, Inputs } from "./inputs.ts";
import { choiceOf, policyPaths } from "./policies.ts";
import { serviceOf } from "./service.ts";

/** Leaves room in a request for facts, earlier versions and policies. */
const MOST_IN_REQUEST = { characters: 5_000_000, objects: 5000 };

function withGiven(request: Request, { facts, previous }: Inputs): Request & Pick<Inputs, "previous"> {
  return { ...request, facts: [...request.facts, ...facts], previous };
}

export function inProcess(selection: Selection, inputs: Inputs, namespace: string | undefined): Judging {
  const now = new Date();
  return {
    judge: (request) => evaluate({ ...withGiven(request, inputs), selection, namespace, now, unlimited: true }),
    empty: () => toVerdict([], selection),
  };
}

export async function byService(options: InputOptions, inputs: Inputs): Promise<Judging> {
  const { cluster, namespace, openshift } = options;
  const choice = choiceOf(options);
  const query = {
    ...choice,
    cluster,
    namespace,
    kubernetes: choice.kubernetes ?? (openshift === undefined ? inputs.release : undefined),
  };
  const policy = await readSources(policyPaths(options));
  const judge = (request: Request): Promise<Verdict> => {
    const { manifests: manifest, facts: fact, previous, base, unknowns } = withGiven(request, inputs);
    const unknown = unknowns.size > 0 ? [new Source("unknown", JSON.stringify(Object.fromEntries(unknowns)))] : [];
    const parts = Object.entries({ manifest, policy, fact, previous, base, unknown }).flatMap(([part, sources]) =>
      sources.map(({ name, text }): Part => ({ part, file: name, content: text })),
    );
    return evaluateRemotely(serviceOf(options), query, parts);
  };
  // The service gives no verdict on nothing.
  const probe = new Source("probe", '{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "default"}}');
  return {
    judge,
    empty: () => judge({ manifests: [probe], facts: [], base: [], unknowns: new Map() }),
    most: MOST_IN_REQUEST,
  };
}
