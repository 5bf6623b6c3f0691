import { printable } from "./plain.ts";

/** Text for XML or HTML, in an element or a quoted attribute. */
export function escapeXml(text: string): string {
  return printable(text.toWellFormed())
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** One line that Markdown shows as it is: with no markup, link, image or mention. */
export function escapeMarkdown(text: string): string {
  return (
    printable(text)
      .replace(/[\\`*_[\]<>|~&$#]|^[-+=:]|(?<=^\d+)[.)]/g, "\\$&")
      // GitHub links addresses and names even when they are escaped, but not across a word joiner.
      .replace(/@(?=\w)|:(?=\/\/|\w+:)|(?<=\bwww)\./gi, "$&&#8288;")
  );
}
