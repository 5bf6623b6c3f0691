import fc from "fast-check";
import { resolvePlain } from "../../src/manifest/scalar.ts";

export const styles = fc.record({
  indent: fc.integer({ min: 1, max: 4 }),
  listIndent: fc.nat(4),
  newline: fc.constantFrom("\n", "\n", "\r\n"),
  end: fc.constantFrom("\n", "\n", "\n\n# end\n", "\n...\n"),
  choices: fc.array(fc.nat(11), { minLength: 7, maxLength: 23 }),
});

const entries = (value) => (typeof value === "object" && value !== null ? Object.entries(value) : []);

/** Writes a value as YAML, with a mix of blocks, brackets, quotes, anchors, tags, comments and blank lines. */
export function spell(root, { indent, listIndent, newline, end, choices }) {
  let [turn, serial] = [0, 0];
  const choose = () => choices[turn++ % choices.length];
  const comment = () => (choose() < 3 ? ` # note ${serial++}` : "");
  const anchor = () => (choose() === 0 ? `&a${serial++} ` : "");
  const scalar = (value) => {
    if (typeof value !== "string" || !/^[ -~]*$/.test(value))
      return typeof value === "bigint" ? String(value) : JSON.stringify(value);
    const choice = choose();
    if (choice > 3 && /^[a-z][\w./-]*$/i.test(value) && resolvePlain(value) === value) return value;
    return choice % 2 ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
  };
  const flow = (value, gap) => {
    if (typeof value !== "object" || value === null) return scalar(value);
    if (Array.isArray(value)) return `[${value.map((item) => flow(item, gap)).join(`,${gap}`)}]`;
    const members = entries(value).map(([key, member]) => `${scalar(key)}: ${flow(member, gap)}`);
    return `{ ${members.join(`,${gap}`)}${members.length > 0 && choose() === 0 ? "," : ""} }`;
  };
  const line = (column) => `\n${" ".repeat(column)}`;
  const after = (value, column, isItem) => {
    const choice = choose();
    if (choice === 1 && typeof value === "string" && /^\w[ -~]*\w$/.test(value))
      return ` ${choose() % 2 ? "|" : ">"}-${line(column + 2)}${value}`;
    if (entries(value).length === 0 || choice < 3)
      return ` ${anchor()}${flow(value, choice === 2 ? line(column + 3) : " ")}${comment()}`;
    if (isItem && choice > 4) return ` ${block(value, column + 2)}`;
    const inner = column + (Array.isArray(value) && !isItem ? listIndent : indent);
    return `${` ${anchor()}`.trimEnd()}${comment()}${line(inner)}${block(value, inner)}`;
  };
  const block = (value, column) =>
    entries(value)
      .map(([key, member], index) => {
        const gap = index === 0 ? "" : (["\n", `${line(column)}# above ${serial++}`][choose()] ?? "") + line(column);
        return gap + (Array.isArray(value) ? "-" : `${scalar(key)}:`) + after(member, column, Array.isArray(value));
      })
      .join("");
  return (block(root, 0) + end).replaceAll("\n", newline);
}
