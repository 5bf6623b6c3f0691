import type { JSX } from "preact";
import { DAY } from "../policy/exceptions.ts";
import { count } from "../primitives/wording.ts";
import type { ExceptionList } from "../report/exception-list.ts";
import { describeProfile } from "../report/plain.ts";
import { type Address, linkTo } from "./address.ts";
import { useService } from "./api.ts";
import { Badge, Filter, RuleLink, Table } from "./parts.tsx";
import { Empty, Loaded } from "./states.tsx";

const SOON = 14 * DAY;

type Exception = ExceptionList["exceptions"][number];

function Remaining({ left }: { left: number }): JSX.Element {
  const days = Math.floor(Math.abs(left) / DAY);
  if (left <= 0) return <Badge tone="deny">{days === 0 ? "has just ended" : `ended ${count(days, "day")} ago`}</Badge>;
  return (
    <Badge tone={left < SOON ? "warn" : undefined}>{days === 0 ? "within a day" : `in ${count(days, "day")}`}</Badge>
  );
}

function ExceptionTable({ label, rows, now }: { label: string; rows: readonly Exception[]; now: number }): JSX.Element {
  return (
    <Table
      label={label}
      stacks
      rows={rows}
      columns={{
        Ends: ({ endsAt, expires }) => (
          <>
            <Remaining left={Date.parse(endsAt) - now} /> <span class="reason">{expires}</span>
          </>
        ),
        Rule: ({ rule, profile }) =>
          rule.includes("*") ? (
            <span class="rule">{rule}</span>
          ) : (
            <RuleLink id={rule} profile={describeProfile(profile)} />
          ),
        Covers: ({ match = {} }) =>
          Object.entries(match)
            .map((pair) => pair.join(" "))
            .join(", ") || "every object",
        Reason: ({ reason }) => reason,
        Profile: ({ profile, clusters }) => (
          <>
            {profile.revision === undefined ? (
              profile.name
            ) : (
              <a href={linkTo("profiles", profile.name, { to: `${profile.revision}` })}>{describeProfile(profile)}</a>
            )}
            <span class="reason">{clusters.join(", ") || "no cluster"}</span>
          </>
        ),
      }}
    />
  );
}

function Lists({ time, exceptions, profile }: ExceptionList & { profile: string }): JSX.Element {
  const now = Date.parse(time);
  const shown = exceptions.filter((each) => profile === "" || each.profile.name === profile);
  const running = shown.filter(({ endsAt }) => Date.parse(endsAt) > now);
  const ended = shown.filter(({ endsAt }) => Date.parse(endsAt) <= now).reverse();
  const names = [...new Set(exceptions.map((each) => each.profile.name))].sort();
  return (
    <div class="exceptions">
      <div class="row filters">
        <Filter label="Profile" name="profile" value={profile} options={[["", "All"], ...names]} />
      </div>
      <h2>In force</h2>
      {running.length > 0 ? (
        <ExceptionTable label="In force" rows={running} now={now} />
      ) : (
        <Empty>No exception is in force.</Empty>
      )}
      {ended.length > 0 && (
        <>
          <h2>Ended, and still in a profile</h2>
          <ExceptionTable label="Ended" rows={ended} now={now} />
        </>
      )}
    </div>
  );
}

export function Exceptions({ query: { profile = "" } }: Address): JSX.Element {
  const answer = useService<ExceptionList>("v1/exceptions");
  return <Loaded of={answer}>{(list) => <Lists {...list} profile={profile} />}</Loaded>;
}
