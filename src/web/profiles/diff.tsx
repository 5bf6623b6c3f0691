import { structuredPatch } from "diff";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Table } from "../parts.tsx";
import type { Revision } from "../records.ts";
import { Empty } from "../states.tsx";

/** Past this many changed lines the search would hold up the page. */
const MOST_CHANGES = 3000;

function TextDiff({ before, after }: { before: string; after: string }): JSX.Element {
  const patch = useMemo(() => {
    const [left = "", right = ""] = [before, after].map((text) => `${text.replaceAll("\r\n", "\n").trimEnd()}\n`);
    return structuredPatch("", "", left, right, "", "", { context: 3, maxEditLength: MOST_CHANGES });
  }, [before, after]);
  if (!patch)
    return <Empty>More than {MOST_CHANGES.toLocaleString()} lines differ. Open the two revisions to read them.</Empty>;
  if (patch.hunks.length === 0) return <Empty>The text is the same.</Empty>;
  return (
    <pre class="diff">
      {patch.hunks.flatMap(({ newStart, lines }) => [
        <small key={newStart}>From line {newStart}</small>,
        ...lines.map((line, index) => {
          const Line = line.startsWith("+") ? "ins" : line.startsWith("-") ? "del" : "span";
          return <Line key={`${newStart} ${index}`}>{line}</Line>;
        }),
      ])}
    </pre>
  );
}

/** The same text can resolve to other versions, so what it resolved to is compared too. */
function resolvedChanges(from: Revision, to: Revision): { what: string; before: string; after: string }[] {
  const names = new Set([...from.modules, ...to.modules].map(({ name }) => name));
  const modules = [...names].flatMap((what) => {
    const [left, right] = [from, to].map(({ modules }) => modules.find(({ name }) => name === what));
    if (left?.digest === right?.digest) return [];
    const note = left?.version === right?.version ? ", with other content" : "";
    return { what, before: left?.version ?? "not used", after: `${right?.version ?? "not used"}${note}` };
  });
  const release = { what: "Kubernetes", before: from.kubernetes, after: to.kubernetes };
  return [...(release.before === release.after ? [] : [release]), ...modules];
}

export function Diff({ from, to }: { from: Revision; to: Revision }): JSX.Element {
  const changes = resolvedChanges(from, to);
  const [earlier = "", later = ""] = [from, to].map(({ spec }) => JSON.stringify(spec, null, 2));
  return (
    <>
      <TextDiff before={from.source ?? ""} after={to.source ?? ""} />
      {changes.length === 0 ? (
        <p class="quiet">Both have the same release, and the same version of each module.</p>
      ) : (
        <Table
          label="Versions that differ"
          rows={changes}
          columns={{
            Version: ({ what }) => what,
            [`In ${from.revision}`]: ({ before }) => before,
            [`In ${to.revision}`]: ({ after }) => after,
          }}
        />
      )}
      {earlier !== later && (
        <details open={from.source === to.source}>
          <summary>The settings, with what they inherit</summary>
          <TextDiff before={earlier} after={later} />
        </details>
      )}
    </>
  );
}
