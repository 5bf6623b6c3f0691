import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Pin } from "../policy/revision.ts";
import { useService } from "./api.ts";
import { Failure, formatTime, Paging, Select, Table } from "./parts.tsx";

interface Revision {
  readonly name: string;
  readonly revision: number;
  readonly savedAt: string;
  readonly savedBy: string;
  readonly restores: number | null;
  readonly kubernetes: string;
  readonly modules: readonly Pin[];
  readonly source?: string;
}

function History({ name }: { name: string }): JSX.Element {
  const [cursor, setCursor] = useState<string>();
  const { value, error } = useService<{ revisions: Revision[]; next: string | null }>(
    `v1/profiles/${name}/revisions${cursor ? `?cursor=${cursor}` : ""}`,
  );
  return (
    <>
      <Failure error={error} />
      {value?.revisions.map(({ revision, savedAt, savedBy, restores, kubernetes, modules, source }, index) => (
        <details key={revision} class="card" open={index === 0}>
          <summary>
            <b>Revision {revision}</b> {!cursor && index === 0 && <span class="badge allow">in force</span>}
            <span class="reason">
              Saved {formatTime(savedAt)} by {savedBy}, for Kubernetes {kubernetes}.
              {restores && ` It restores revision ${restores}.`}
            </span>
          </summary>
          <Table label={`Modules of revision ${revision}`} head={["Module", "Version", "Digest"]}>
            {modules.map((pin) => (
              <tr key={pin.name}>
                <td>{pin.name}</td>
                <td>{pin.version}</td>
                <td title={pin.digest}>
                  <code>{pin.digest.slice(0, 19)}</code>
                </td>
              </tr>
            ))}
          </Table>
          <pre>{source}</pre>
        </details>
      ))}
      <Paging cursor={cursor} next={value?.next} onChange={setCursor} />
    </>
  );
}

export function Profiles(): JSX.Element {
  const { value, error } = useService<{ profiles: Revision[] }>("v1/profiles");
  const [chosen, setChosen] = useState<string>();
  const names = value?.profiles.map(({ name }) => name) ?? [];
  const name = chosen ?? names[0];
  return (
    <div class="narrow">
      <Failure error={error} />
      {value && name === undefined && (
        <p>
          No profile is stored yet. Save one with <code>kubeverdict profile apply FILE</code>.
        </p>
      )}
      {value && name !== undefined && (
        <>
          <Select label="Profile" value={name} options={names} onChange={setChosen} />
          <History key={name} name={name} />
        </>
      )}
    </div>
  );
}
