import * as z from "zod";
import type { Source } from "../manifest/source.ts";
import { digestOf } from "../policy/digest.ts";
import { covers, type Exception, endOf, type Identity } from "../policy/exceptions.ts";
import { localExceptionShape } from "../policy/profile.ts";
import { ACTIONS, type Action, type Diagnostic } from "../primitives/diagnostic.ts";
import { childAt, type FieldPath, formatPath, valueAt } from "../primitives/field-path.ts";
import { matchesGlob } from "../primitives/glob.ts";
import { type Json, stringOrEmpty } from "../primitives/json.ts";
import { getOrCreate, lazy } from "../primitives/lazy.ts";

const MOST_LOCAL_EXCEPTIONS = 2000;

export const waiversShape = lazy(() => {
  const shape = localExceptionShape();
  const match = shape.shape.match.unwrap().omit({ file: true, environment: true }).optional();
  // The caller knows the files and environments, and says by their places among the results which objects are meant.
  const exception = shape.extend({ id: z.string(), match, objects: z.array(z.int()).optional() });
  return z.strictObject({
    exceptions: z.array(exception).max(MOST_LOCAL_EXCEPTIONS).optional(),
    baseline: z.union([z.array(z.string()), z.literal("all")]).optional(),
  });
});

/** What a repository lets pass, beyond its profile. A `baseline` of "all" takes every finding, to learn its entry. */
export type WaiverSpec = z.infer<ReturnType<typeof waiversShape>>;
export type LocalException = NonNullable<WaiverSpec["exceptions"]>[number];

/** An object as it is written, or else a text that gives none. */
export interface Waived {
  readonly identity?: { readonly [Field in keyof Identity]?: string | undefined } | undefined;
  readonly index: number;
  readonly object?: Json | undefined;
  readonly source: Source;
}

/** The waivers of one object. */
export interface Waiver {
  /** Of those that cover it, the one that ends last. `left` is how long it still lasts, in milliseconds. */
  exceptionTo(diagnostic: Diagnostic): { readonly exception: Exception; readonly left: number } | undefined;
  /** Uses up the baseline's entry for a finding, and gives it. */
  entryFor(diagnostic: Diagnostic, action: Action): string | undefined;
}

const CONTAINER_LISTS: readonly unknown[] = ["containers", "initContainers", "ephemeralContainers"];

function containerAt(object: Json | undefined, path: FieldPath): string | undefined {
  const list = path.findLastIndex((step, at) => CONTAINER_LISTS.includes(step) && typeof path[at + 1] === "number");
  return list < 0 ? undefined : stringOrEmpty(valueAt(object, [...path.slice(0, list + 2), "name"]));
}

const identityOf = ({ identity }: Waived): Identity => ({
  kind: identity?.kind ?? "",
  namespace: identity?.namespace ?? "",
  name: identity?.name ?? "",
});

const word = (text: string): string => (/^[\w.:/@-]*$/.test(text) ? text : JSON.stringify(text));

/** What is written may be a secret. */
const markOf = (text: string): string => `#${digestOf(text).slice(-12)}`;

/** An item with no fields, such as a capability, is known by its value, so that another in its place is new. */
const itemName = (item: Json | undefined): string =>
  item === undefined || typeof item === "object" ? word(stringOrEmpty(childAt(item, "name"))) : markOf(String(item));

/** Names list items by their names, so that the place is the same after they have moved. */
function steadyPath(object: Json | undefined, path: FieldPath): string {
  const steps = path.map((step, at) =>
    typeof step === "number"
      ? `[${itemName(valueAt(object, path.slice(0, at + 1)))}]`
      : formatPath([step]).replace(/^(?!\[)/, at > 0 ? "." : ""),
  );
  return steps.join("");
}

/** The object that an entry of a baseline is about, which is its first word. */
export function holderOf(identity: Waived["identity"], environment: string | undefined): string {
  const object = [identity?.kind, identity?.namespace, identity?.name].flatMap((part) => (part ? word(part) : []));
  return `${object.join("/") || "-"}${environment === undefined ? "" : `@${word(environment)}`}`;
}

export const holderIn = (entry: string): string => /^(?:"(?:[^"\\]|\\.)*"|[^\s"])*/.exec(entry)?.[0] ?? "";

/** The line of a baseline, without its action. It names no file and no line, since those move. */
function entryOf({ rule, path, span }: Diagnostic, waived: Waived, environment: string | undefined): string {
  const { identity, object, source } = waived;
  const line = span && !object && markOf(source.line(source.position(span).line).trim());
  return [holderOf(identity, environment), word(rule), line || steadyPath(object, path)].filter(Boolean).join(" ");
}

/** The exceptions and the baseline of one request. */
export class Waivers {
  private readonly exceptions: readonly (Exception & LocalException & { readonly only?: Set<number> | undefined })[];
  /** How often each entry may still be used. */
  private readonly unused = new Map<string, number>();
  private readonly takesAll: boolean;
  private readonly environment: string | undefined;
  private readonly now: number;

  constructor({ exceptions = [], baseline = [] }: WaiverSpec, environment: string | undefined, now: Date) {
    this.exceptions = exceptions
      .map((each) => ({ ...each, end: endOf(each.expires), only: each.objects && new Set(each.objects) }))
      .sort((left, right) => (left.end === right.end ? 0 : right.end - left.end));
    this.takesAll = baseline === "all";
    for (const entry of baseline === "all" ? [] : baseline) this.unused.set(entry, (this.unused.get(entry) ?? 0) + 1);
    this.environment = environment;
    this.now = now.getTime();
  }

  of(waived: Waived): Waiver {
    const own = lazy(() => this.exceptions.filter(({ only }) => only?.has(waived.index) ?? true));
    // Several containers can lead a rule to one field, and that is one finding.
    const taken = new Map<string, string | undefined>();
    return {
      exceptionTo: ({ rule, path }) => {
        const isInContainer = (pattern: string): boolean => {
          const name = containerAt(waived.object, path);
          return name !== undefined && matchesGlob(pattern, name);
        };
        const exception = own().find(
          (each) =>
            covers(each, rule, identityOf(waived)) &&
            (each.match?.container === undefined || isInContainer(each.match.container)),
        );
        return exception && { exception, left: exception.end - this.now };
      },
      entryFor: (diagnostic, action) => {
        if (this.unused.size === 0 && !this.takesAll) return undefined;
        const key = `${diagnostic.rule} ${action} ${diagnostic.path} ${diagnostic.span?.start} ${diagnostic.message}`;
        return getOrCreate(taken, key, () => this.take(entryOf(diagnostic, waived, this.environment), action));
      },
    };
  }

  /** An entry covers a finding that has since become milder, but not one that has become worse. */
  private take(place: string, action: Action): string | undefined {
    const entries = ACTIONS.slice(0, ACTIONS.indexOf(action) + 1).map((each) => `${place} ${each}`);
    const entry = entries.findLast((each) => this.takesAll || this.unused.get(each));
    if (entry !== undefined && !this.takesAll) this.unused.set(entry, (this.unused.get(entry) ?? 0) - 1);
    return entry;
  }
}
