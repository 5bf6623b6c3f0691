import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Decision } from "../report/decision.ts";
import { describeObject } from "../report/plain.ts";
import { useService } from "./api.ts";
import { Chart, type Hour } from "./chart.tsx";
import { Badge, Failure, formatTime, Paging, RuleLink, Select, Table } from "./parts.tsx";

const HOUR = 3_600_000;
const PERIODS = [
  ["1", "Last day"],
  ["7", "Last 7 days"],
  ["30", "Last 30 days"],
] as const;
const VERDICTS = [
  ["", "All"],
  ["deny", "Denied"],
  ["warn", "Warned"],
  ["allow", "Audit only"],
] as const;

interface Activity {
  readonly hours: readonly Hour[];
  readonly rules: readonly { rule: string; denied: number; warned: number; audited: number }[];
}

function Overview({ path, since, days }: { path: string; since: string; days: number }): JSX.Element {
  const { value, error } = useService<Activity>(`${path}/activity?since=${since}`);
  if (!value) return <Failure error={error} />;
  return (
    <div class="columns">
      <section>
        <h2>Requests</h2>
        <dl class="figures">
          {(["denied", "warned", "allowed"] as const).map((name) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value.hours.reduce((sum, hour) => sum + hour[name], 0).toLocaleString()}</dd>
            </div>
          ))}
        </dl>
        <Chart hours={value.hours} since={Date.parse(since)} stepHours={days === 1 ? 1 : days === 7 ? 6 : 24} />
      </section>
      <section>
        <h2>Top rules</h2>
        <Table label="Top rules" head={["Rule", "Denied", "Warned", "Audited"]}>
          {value.rules.slice(0, 8).map(({ rule, denied, warned, audited }) => (
            <tr key={rule}>
              <td>
                <RuleLink id={rule} />
              </td>
              <td>{denied}</td>
              <td>{warned}</td>
              <td>{audited}</td>
            </tr>
          ))}
        </Table>
      </section>
    </div>
  );
}

function Log({ path, query }: { path: string; query: Record<string, string> }): JSX.Element | null {
  const [cursor, setCursor] = useState<string>();
  const { value } = useService<{ decisions: Decision[]; next: string | null }>(
    `${path}/decisions?${new URLSearchParams({ ...query, limit: "50", ...(cursor && { cursor }) })}`,
  );
  if (!value) return null;
  if (value.decisions.length === 0) return <p class="quiet">No decision matches.</p>;
  return (
    <>
      <Table label="Decisions" head={["Time", "Verdict", "Request", "User", "Findings"]}>
        {value.decisions.map((decision) => (
          <tr key={decision.id}>
            <td>{formatTime(decision.time)}</td>
            <td>
              <Badge action={decision.verdict} />
            </td>
            <td>
              {decision.operation} {describeObject(decision)}
            </td>
            <td>{decision.user}</td>
            <td>
              {decision.findings.map(({ rule, message }, index) => (
                <div key={index}>
                  <RuleLink id={rule} /> {message}
                </div>
              ))}
              {decision.exempted?.map(({ rule, reason }, index) => (
                <div key={index} class="quiet">
                  <RuleLink id={rule} /> Exempted: {reason}
                </div>
              ))}
            </td>
          </tr>
        ))}
      </Table>
      <Paging cursor={cursor} next={value.next} onChange={setCursor} />
    </>
  );
}

export function Decisions(): JSX.Element {
  const { value, error } = useService<{ clusters: { name: string }[] }>("v1/clusters");
  const [chosen, setChosen] = useState<string>();
  const [days, setDays] = useState("7");
  const [verdict, setVerdict] = useState("");
  const since = useMemo(
    () => new Date((Math.ceil(Date.now() / HOUR) - Number(days) * 24) * HOUR).toISOString(),
    [days],
  );
  const names = value?.clusters.map(({ name }) => name) ?? [];
  const name = chosen ?? names[0];
  if (!value) return <Failure error={error} />;
  if (name === undefined)
    return (
      <p>
        No cluster is registered yet. Add one with <code>kubeverdict cluster apply NAME --profile PROFILE</code>.
      </p>
    );
  const path = `v1/clusters/${name}`;
  return (
    <>
      <div class="row samples">
        <Select label="Cluster" value={name} options={names} onChange={setChosen} />
        <Select label="Period" value={days} options={PERIODS} onChange={setDays} />
      </div>
      <Overview path={path} since={since} days={Number(days)} />
      <div class="row">
        <h2>Decisions</h2>
        <Select label="Verdict" value={verdict} options={VERDICTS} onChange={setVerdict} />
      </div>
      <Log key={`${path} ${since} ${verdict}`} path={path} query={{ since, ...(verdict && { verdict }) }} />
    </>
  );
}
