import type { JSX } from "preact";
import type { Activity } from "../../report/activity.ts";
import { linkWith, type Query, queryText } from "../address.ts";
import { useService } from "../api.ts";
import { Filter, Table } from "../parts.tsx";
import { Empty, Loaded } from "../states.tsx";
import { Caveats, Chart } from "./chart.tsx";
import { counted, type Scope } from "./scope.ts";

const FEW = 6;
const RANKS = [
  ["denied", "denials"],
  ["warned", "warnings"],
  ["audited", "audits"],
] as const;

function TopRules({ rules, query }: { rules: Activity["rules"]; query: Query }): JSX.Element {
  const [rank] =
    RANKS.find(([name]) => name === query.rank) ??
    RANKS.find(([name]) => rules.some((each) => each[name] > 0)) ??
    RANKS[0];
  const ranked = rules.toSorted((left, right) => right[rank] - left[rank]);
  return (
    <section>
      <div class="row">
        <h2>Top rules</h2>
        <Filter label="By" name="rank" value={rank} options={RANKS} />
      </div>
      {ranked.length === 0 ? (
        <Empty>No rule has found anything in this period.</Empty>
      ) : (
        <Table
          label="Top rules"
          rows={query.all ? ranked : ranked.slice(0, FEW)}
          columns={{
            Rule: ({ rule }) => (
              <a class="rule" href={linkWith({ rule, rank: "", all: "" })}>
                {rule}
              </a>
            ),
            Denied: ({ denied }) => denied,
            Warned: ({ warned }) => warned,
            Audited: ({ audited }) => audited,
          }}
        />
      )}
      {ranked.length > FEW && (
        <a href={linkWith({ all: query.all ? "" : "true" })}>
          {query.all ? "Show fewer" : `Show all ${ranked.length}`}
        </a>
      )}
    </section>
  );
}

export function Overview({ scope, query }: { scope: Scope; query: Query }): JSX.Element {
  const answer = useService<Activity>(`${scope.path}/activity${queryText({ ...counted(scope), limit: "1000" })}`);
  return (
    <Loaded of={answer}>
      {({ hours, rules, ...gaps }) => (
        <div class="columns">
          <section>
            <div class="row">
              <h2>Requests</h2>
              <Caveats scope={scope} {...gaps} />
            </div>
            <Chart hours={hours} names={["denied", "warned", "allowed"]} scope={scope} />
          </section>
          <TopRules rules={rules} query={query} />
        </div>
      )}
    </Loaded>
  );
}
