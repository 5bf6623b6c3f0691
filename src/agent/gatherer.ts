import { furtherNeeds } from "../engine/chain/further-needs.ts";
import { isPolicyKind } from "../engine/chain/needs.ts";
import { factFields } from "../engine/fact-fields.ts";
import { factNeeds } from "../engine/fact-needs.ts";
import { DEFINITION_KIND } from "../kubernetes/kinds.ts";
import { afterAdmission, type Selection } from "../policy/selection.ts";
import type { Mirror } from "./mirror.ts";

/** The facts of the admission chain serve `check --cluster` alone, so an agent with no service has no use for them. */
export const gatheredFor = (selection: Selection, hasService: boolean): Selection =>
  hasService ? selection : afterAdmission(selection);

/** Has a mirror follow what the profile reads, and what the cluster's own policies add to that. */
export class Gatherer {
  private selection: Selection | undefined;
  private isBehind = false;

  adopt(selection: Selection, mirror: Mirror): void {
    [this.selection, this.isBehind] = [selection, true];
    this.catchUp(mirror);
  }

  noteChange(kind: string): void {
    this.isBehind ||= kind === DEFINITION_KIND || isPolicyKind(kind);
  }

  catchUp(mirror: Mirror): void {
    const { selection } = this;
    if (!selection || !this.isBehind) return;
    this.isBehind = false;
    const facts = mirror.facts();
    const { policies, read, fields } = furtherNeeds(selection, facts.index(), facts.catalog());
    mirror.follow([...factNeeds(selection), ...policies, ...read], new Map([...fields, ...factFields(selection)]));
  }
}
