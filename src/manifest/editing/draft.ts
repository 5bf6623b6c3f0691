import type { Edit } from "../../primitives/edit.ts";
import { type FieldPath, startsWith, valueAt } from "../../primitives/field-path.ts";
import type { Json } from "../../primitives/json.ts";
import { lazy } from "../../primitives/lazy.ts";
import { ValueBuilder } from "../builder.ts";
import { readEvents } from "../events.ts";
import type { Syntax } from "../split.ts";
import { layoutOf, type Node } from "./layout.ts";
import { reach, resolved } from "./reach.ts";
import { type Content, nested, type Splice, Splicer, spliced } from "./splices.ts";
import { Style } from "./style.ts";

/** The change to the text for one edit. */
interface Step {
  readonly splice: Splice;
  /** The list or mapping whose members it changes. */
  readonly reshapes?: Node;
  /** What is left of the edit. */
  readonly rest?: Edit;
}

const overlaps = (left: Splice, right: Splice): boolean => left.start <= right.end && right.start <= left.end;
const isSame = (left: Splice, right: Splice): boolean =>
  left.start === right.start && left.end === right.end && left.text === right.text;

/** One state of a document's text. Throws an `UnreadableError` if it does not parse. */
export class Draft {
  readonly text: string;
  readonly value: () => Json;
  readonly root: () => Node;
  private readonly syntax: Syntax;
  private readonly splicer: () => Splicer;

  constructor(text: string, syntax: Syntax) {
    const events = readEvents(text, syntax);
    this.text = text;
    this.syntax = syntax;
    this.value = lazy(() => new ValueBuilder(text, events).build());
    this.root = lazy(() => layoutOf(text, events));
    this.splicer = lazy(() => new Splicer(text, new Style(text, syntax, this.root())));
  }

  /** The text of a value, such as `off` for false. */
  spelling(path: FieldPath): string | undefined {
    const { member, rest } = reach(this.root(), path, true);
    const node = member && rest.length === 0 ? resolved(member.value) : undefined;
    return node && this.text.slice(node.start, node.end);
  }

  /**
   * Makes lists of edits, each in its order. A pass takes the next edit of each list that stays clear of the others, so
   * a long document is not read again for every one. The caller checks the result: an edit that does not fit is left out.
   */
  edited(lists: readonly (readonly Edit[])[], throughAliases: boolean): Draft {
    let [draft, pending]: [Draft, typeof lists] = [this, lists];
    while (pending.length > 0) {
      const [splices, reshaped] = [[] as Splice[], new Set<Node | undefined>()];
      pending = pending.flatMap((list) => {
        const step = draft.stepFor(list[0] as Edit, throughAliases);
        // Edits that go through aliases meet at the anchor.
        if (step && !splices.some((other) => isSame(other, step.splice))) {
          if (reshaped.has(step.reshapes) || splices.some((other) => overlaps(other, step.splice))) return [list];
          splices.push(step.splice);
          if (step.reshapes) reshaped.add(step.reshapes);
        }
        const rest = [...(step?.rest ? [step.rest] : []), ...list.slice(1)];
        return rest.length > 0 ? [rest] : [];
      });
      draft = new Draft(spliced(draft.text, splices), draft.syntax);
    }
    return draft;
  }

  private stepFor(edit: Edit, throughAliases: boolean): Step | undefined {
    if (edit.op === "set") return this.write(edit.path, edit, throughAliases);
    const source = "from" in edit ? edit.from : edit.path;
    const { parent, member, rest } = reach(this.root(), source, throughAliases);
    if (!member || rest.length > 0) return undefined;
    if (edit.op === "remove") return { splice: this.splicer().remove(member, parent), reshapes: parent };
    const content = { value: valueAt(this.value(), source) ?? null, written: parent.isFlow ? undefined : member };
    const below = edit.path.slice(source.length - 1);
    const staysInParent =
      startsWith(edit.path, source.slice(0, -1)) && !parent.members.some(({ step }) => step === below[0]);
    if (edit.op === "move" && staysInParent)
      return { splice: this.splicer().rename(member, parent, below, content), reshapes: parent };
    const step = this.write(edit.path, content, throughAliases);
    return edit.op === "move" ? step && { ...step, rest: { op: "remove", path: source } } : step;
  }

  private write(path: FieldPath, content: Content, throughAliases: boolean): Step | undefined {
    const { parent, member, rest } = reach(this.root(), path, throughAliases);
    const written = member?.value ?? parent;
    const node = throughAliases ? resolved(written) : written;
    if (rest.length > 0 && (node.members.length > 0 || (node.form !== "scalar" && node !== written)))
      return { splice: this.splicer().add(node, rest, content), reshapes: node };
    if (!member || (node.form === "alias" && rest.length > 0)) return undefined;
    const isAtAnchor = node !== written && node.form === "scalar" && typeof content.value !== "object";
    const splice = this.splicer().replace(
      isAtAnchor ? { ...member, value: node } : member,
      parent,
      nested(rest, content.value),
    );
    return { splice, reshapes: rest.length > 0 ? node : undefined };
  }
}
