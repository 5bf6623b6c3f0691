import type { JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { Address, Query } from "../address.ts";
import { route, Session, useService } from "../api.ts";
import { useCatalog } from "../catalog.ts";
import { Filter } from "../parts.tsx";
import type { Cluster } from "../records.ts";
import { Loaded, NoCluster } from "../states.tsx";
import { RuleImpact } from "./impact.tsx";
import { Log } from "./log.tsx";
import { Overview } from "./overview.tsx";
import { DRY_RUNS, HOUR, PERIODS, type Scope, WEEK } from "./scope.ts";
import { Search, searchIn } from "./search.tsx";

/** Counts are of the whole cluster or of one rule, so they are left out beside any other search. */
function Counts({ scope, search, query }: { scope: Scope; search: Query; query: Query }): JSX.Element | null {
  const { rule = "", ...others } = search;
  if (query.cursor || Object.values(others).some(Boolean)) return null;
  if (rule === "") return <Overview scope={scope} query={query} />;
  return rule.includes("/") ? <RuleImpact scope={scope} rule={rule} after={query.after} /> : null;
}

function OfCluster({ names, query }: { names: readonly string[]; query: Query }): JSX.Element {
  const { cluster = names[0] ?? "", dryRun = "" } = query;
  const period = PERIODS.find(({ days }) => `${days}` === query.days) ?? WEEK;
  const { attempt } = useContext(Session);
  const since = useMemo(
    () => new Date((Math.floor(Date.now() / HOUR) + 1 - period.days * 24) * HOUR).toISOString(),
    [period, attempt, query],
  );
  const scope = { path: route`v1/clusters/${cluster}`, period, since, dryRun };
  const [search, catalog] = [searchIn(query), useCatalog()];
  return (
    <>
      <div class="card">
        <div class="row filters">
          <Filter label="Cluster" name="cluster" value={cluster} options={names} />
          <Filter
            label="Period"
            name="days"
            value={`${period.days}`}
            options={PERIODS.map(({ days, title }) => [`${days}`, title])}
          />
          <Filter label="Dry runs" name="dryRun" value={dryRun} options={DRY_RUNS} />
        </div>
        <Search search={search} rules={[...catalog.rules.keys()]} />
      </div>
      <Counts scope={scope} search={search} query={query} />
      <Log scope={scope} catalog={catalog} search={search} query={query} />
    </>
  );
}

export function Decisions({ query }: Address): JSX.Element {
  const answer = useService<{ clusters: Cluster[] }>("v1/clusters");
  return (
    <Loaded of={answer}>
      {({ clusters }) =>
        clusters.length === 0 ? <NoCluster /> : <OfCluster names={clusters.map(({ name }) => name)} query={query} />
      }
    </Loaded>
  );
}
