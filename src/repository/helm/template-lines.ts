import type { Position, Source } from "../../manifest/source.ts";

const ACTION = /\{\{.*?(?:\}\}|$)/;
/** An action that writes nothing. */
const CONTROL = /^\s*\{\{-?\s*(if|else|end|range|with|define|\/\*|\$\w+\s*:?=)/;

/** Whether a line holds these pieces in order, with anything between them. */
function fits(line: string, [first = "", ...rest]: readonly string[]): boolean {
  if (rest.length === 0) return line === first;
  // An action that writes nothing leaves blanks, which are trimmed at the end of a line.
  let from = first.trimEnd().length;
  return (
    `${line} `.startsWith(first) &&
    rest
      .map((piece) => piece.trim())
      .every((piece) => {
        const index = line.indexOf(piece, from);
        from = index + piece.length;
        return index >= 0;
      })
  );
}

/** For each rendered line, the line of the template that wrote it. Helm keeps no such record, so the texts are aligned. */
export function alignLines(rendered: readonly string[], template: Source): number[] {
  const lines = template.text.split("\n").map((text, index) => {
    const pieces = text.trimEnd().split(ACTION);
    const isLiteral = pieces.join("").trim() !== "";
    return { number: index + 1, pieces, isLiteral, writes: !isLiteral && pieces.length > 1 && !CONTROL.test(text) };
  });
  let last = 0;
  return rendered.map((text) => {
    const [ahead, behind] = [lines.slice(last), lines.slice(0, last)];
    const isFit = ({ pieces, isLiteral }: (typeof lines)[number]): boolean => isLiteral && fits(text.trimEnd(), pieces);
    // A line that none fits comes from the next action that writes whole lines, and a loop goes back.
    const writer = ahead.find(({ writes, isLiteral }) => writes || isLiteral);
    const literal = ahead.find(isFit) ?? behind.findLast(isFit);
    if (literal) last = literal.number;
    return literal?.number ?? (writer?.writes ? writer.number : Math.max(1, last));
  });
}

/** The columns stay where the line is the same up to them. Otherwise they cover the actions. */
export function inTemplate(
  { column, endColumn }: Position,
  rendered: string,
  line: number,
  template: Source,
): Position {
  const text = template.line(line).trimEnd();
  if (text.startsWith(rendered.slice(0, endColumn - 1)) && endColumn - 1 <= text.length)
    return { line, column, endColumn };
  const start = Math.max(0, text.indexOf("{{"), text.search(/\S/));
  return { line, column: start + 1, endColumn: Math.max(text.length, start + 1) + 1 };
}
