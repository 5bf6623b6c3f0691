import { COLLECTION_STYLE, EVENT_ID, type Event, parseEvents, SCALAR_STYLE, YAMLException } from "js-yaml";
import { LimitError } from "../primitives/errors.ts";
import { LIMITS } from "../primitives/limits.ts";
import type { Syntax } from "./split.ts";
import { tooDeep, UnreadableError } from "./unreadable.ts";

const CONTROL_CHARACTER = /[^\t\n\r -~\u0085\u00a0-\ufffd]/;
const TAB_FIX = "Indent with spaces.";
export const TEMPLATE_FIX = "This looks like a template. Render it first, or quote the value.";

function fixFor(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1).split("\n", 1)[0] ?? "";
  if (/^ *\t/.test(line)) return TAB_FIX;
  if (/^[ -]*\u00a0|:\u00a0/m.test(text)) return "The document has no-break spaces (U+00A0). Use plain spaces.";
  if (/^```/m.test(text)) return "Remove the ``` lines, which belong to Markdown.";
  if (text.includes("{{")) return TEMPLATE_FIX;
  return "Check the indentation, and quote values that hold ': ' or start with a symbol.";
}

/** kubectl refuses a tab where a key or list item could start, even on a line that holds nothing else. */
function refuseTabsBetween(text: string, start: number, end: number, afterPlainScalar: boolean): void {
  const leadingTab = afterPlainScalar ? /\n\t|\n *-[ -]*\t/ : /(?:^|\n)[ -]*\t/;
  const from = start > 0 && text[start - 1] === "\n" ? start - 1 : start;
  // The first character is masked unless it starts a line, so that `^` matches only there.
  const gap = (from > 0 && text[from] !== "\n" ? "." : "") + text.slice(from, end);
  const match = leadingTab.exec(gap);
  if (match)
    throw new UnreadableError(
      "A tab is used as indentation.",
      end - gap.length + match.index + match[0].length - 1,
      TAB_FIX,
    );
}

function refuseTabs(text: string, events: readonly Event[]): void {
  const inFlow: boolean[] = [];
  let previousEnd = 0;
  let previous: "plain" | "flow" | "other" = "other";
  for (const event of events) {
    if (event.type === EVENT_ID.POP) {
      if (inFlow.pop()) previous = "flow";
    } else if (event.type === EVENT_ID.SCALAR && event.valueStart >= 0) {
      if (previous !== "flow" && !inFlow.at(-1)) {
        refuseTabsBetween(text, previousEnd, event.valueStart, previous === "plain");
      }
      previousEnd = event.valueEnd;
      previous = event.style === SCALAR_STYLE.PLAIN ? "plain" : "other";
    } else if (event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE) {
      inFlow.push(event.style === COLLECTION_STYLE.FLOW);
    }
  }
  if (previous !== "flow") refuseTabsBetween(text, previousEnd, text.length, previous === "plain");
}

function refuseEscapes(text: string, events: readonly Event[]): void {
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.DOUBLE_QUOTED || event.fast) continue;
    for (const match of text.slice(event.valueStart, event.valueEnd).matchAll(/\\(\/|u[dD][89a-fA-F]\w\w)|\\./g)) {
      if (!match[1]) continue;
      const message = `kubectl does not accept the escape ${match[0]} in YAML.`;
      throw new UnreadableError(message, event.valueStart + match.index, "Write the character itself.");
    }
  }
}

/** Parses one document, and refuses what kubectl's stricter YAML scanner refuses. */
export function readEvents(text: string, syntax: Syntax, maxEvents = Infinity): Event[] {
  const control = syntax === "yaml" ? CONTROL_CHARACTER.exec(text) : null;
  if (control) {
    const code = control[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
    const fix = code === "0000" ? "Save the file as UTF-8." : "Remove it, or write it as an escape in double quotes.";
    throw new UnreadableError(`The control character U+${code} is not allowed in YAML.`, control.index, fix);
  }
  let events: Event[];
  try {
    // The second option is one that patches/ adds.
    const options = { maxDepth: LIMITS.nesting + 2, maxEvents };
    events = parseEvents(text, options);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = error.mark?.position ?? 0;
    if (error.reason.includes("maxDepth")) throw tooDeep(offset);
    if (error.reason.includes("maxEvents"))
      throw new LimitError(`A YAML document holds more than ${maxEvents} keys, values and ends. Split it.`);
    if (error.reason.startsWith("directives end mark")) {
      throw new UnreadableError("kubectl does not accept YAML directives.", text.indexOf("%"), "Remove the line.");
    }
    throw new UnreadableError(`This is not valid YAML: ${error.reason}.`, offset, fixFor(text, offset));
  }
  if (syntax === "yaml" && text.includes("\t")) refuseTabs(text, events);
  if (syntax === "yaml" && text.includes("\\")) refuseEscapes(text, events);
  return events;
}
