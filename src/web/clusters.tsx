import type { JSX } from "preact";
import { count } from "../primitives/wording.ts";
import type { Health } from "../report/health.ts";
import { describeProfile } from "../report/plain.ts";
import { linkTo } from "./address.ts";
import { route, useService } from "./api.ts";
import { Badge, Table } from "./parts.tsx";
import type { Cluster } from "./records.ts";
import { Loaded, NoCluster } from "./states.tsx";

const RENEWAL = 10_000;

type Profile = Health["profile"];

/** A link to a stored revision, or to what lies between it and another of the same profile. */
function ProfileLink({ profile, other }: { profile: Profile | undefined; other?: Profile }): JSX.Element {
  if (profile?.revision === undefined) return <span>{profile?.name ?? "no profile"}</span>;
  const isBehind = other?.name === profile.name && other.revision !== undefined && other.revision !== profile.revision;
  const query = isBehind ? { from: `${profile.revision}`, to: `${other.revision}` } : { to: `${profile.revision}` };
  return <a href={linkTo("profiles", profile.name, query)}>{describeProfile(profile)}</a>;
}

function Running({ agents, profile }: Health): JSX.Element {
  const nameOf = (each: Profile | undefined): string => (each ? describeProfile(each) : "");
  const running = new Map(agents.map((agent) => [nameOf(agent.profile), agent.profile]));
  return (
    <dl class="figures">
      <div>
        <dt>Should run</dt>
        <dd>
          <ProfileLink profile={profile} />
        </dd>
      </div>
      {Array.from(running, ([name, each]) => (
        <div key={name}>
          <dt>Last reported by {count(agents.filter((agent) => nameOf(agent.profile) === name).length, "agent")}</dt>
          <dd>
            <ProfileLink profile={each} other={profile} />{" "}
            {name !== nameOf(profile) && <Badge tone="warn">differs</Badge>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Checks({ name, health }: { name: string; health: Health }): JSX.Element {
  return (
    <details open={!health.ok && health.agents.length > 0}>
      <summary>{count(health.checks.length, "check")}</summary>
      <Table
        label={`Checks of ${name}`}
        stacks
        rows={health.checks}
        columns={{
          State: ({ ok }) => <Badge tone={ok ? "allow" : "deny"}>{ok ? "ok" : "fault"}</Badge>,
          Check: ({ check, agent }) => [check, agent].join(" "),
          Detail: ({ message }) => message,
        }}
      />
    </details>
  );
}

function StateBadge({ ok, agents, checks }: Health): JSX.Element {
  if (agents.length === 0) return <Badge tone="warn">no agent</Badge>;
  return (
    <Badge tone={ok ? "allow" : "deny"}>
      {ok ? "healthy" : count(checks.filter((each) => !each.ok).length, "fault")}
    </Badge>
  );
}

function ClusterCard({ name, kubernetes }: Cluster): JSX.Element {
  const answer = useService<Health>(route`v1/clusters/${name}/status`, { every: RENEWAL });
  return (
    <section class="card" aria-label={name}>
      <div class="row">
        <h2>
          {name} {answer.value && <StateBadge {...answer.value} />}
        </h2>
        {kubernetes && <span class="quiet">Kubernetes {kubernetes}</span>}
        <a href={linkTo("decisions", "", { cluster: name })}>Decisions</a>
      </div>
      <Loaded of={answer}>
        {(health) => (
          <>
            <Running {...health} />
            {health.agents.length === 0 && (
              <p>No agent has reported. That is as it should be only if the API server calls the service itself.</p>
            )}
            <Checks name={name} health={health} />
          </>
        )}
      </Loaded>
    </section>
  );
}

export function Clusters(): JSX.Element {
  const answer = useService<{ clusters: Cluster[] }>("v1/clusters");
  return (
    <div class="narrow">
      <p class="quiet">
        The checks of <code>kubeverdict status</code>, from what the agents report. They are renewed every{" "}
        {RENEWAL / 1000} seconds.
      </p>
      <Loaded of={answer}>
        {({ clusters }) =>
          clusters.length === 0 ? <NoCluster /> : clusters.map((each) => <ClusterCard key={each.name} {...each} />)
        }
      </Loaded>
    </div>
  );
}
