import type { JSX } from "preact";
import type { Gaps } from "../../report/activity.ts";
import { Time } from "../parts.tsx";
import { HOUR, type Scope } from "./scope.ts";

const HEIGHT = 100;
const LEAST_HEIGHT = 4;

const SERIES = {
  denied: { tone: "deny", noun: "Denials" },
  warned: { tone: "warn", noun: "Warnings" },
  audited: { tone: "audit", noun: "Audits" },
  allowed: { tone: "allow", noun: "Passes" },
} as const;

type Name = keyof typeof SERIES;
type Hour = { readonly time: string } & Partial<Record<Name, number>>;

export const totalOf = (hours: readonly Hour[], name: Name): number =>
  hours.reduce((sum, hour) => sum + (hour[name] ?? 0), 0);

function Bars({ hours, name, scope }: { hours: readonly Hour[]; name: Name; scope: Scope }): JSX.Element {
  const { days, stepHours } = scope.period;
  const [since, step] = [Date.parse(scope.since), stepHours * HOUR];
  const bars = Array.from({ length: (days * 24) / stepHours }, () => 0);
  for (const hour of hours) {
    // A clock that is ahead gives times past the last bar.
    const index = Math.min(Math.floor((Date.parse(hour.time) - since) / step), bars.length - 1);
    bars[index] = (bars[index] ?? 0) + (hour[name] ?? 0);
  }
  const most = Math.max(...bars);
  const unit = stepHours === 1 ? "hour" : stepHours === 24 ? "day" : `${stepHours} hours`;
  const startOf = (index: number): string =>
    new Date(since + index * step).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric" });
  return (
    <div class={`series ${SERIES[name].tone}`}>
      <dl class="figures">
        <div>
          <dt>{name}</dt>
          <dd>{totalOf(hours, name).toLocaleString()}</dd>
        </div>
      </dl>
      <div>
        <small>{most > 0 ? `up to ${most.toLocaleString()} per ${unit}` : "none"}</small>
        <svg
          viewBox={`0 0 ${bars.length} ${HEIGHT}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={`${SERIES[name].noun} per ${unit}: ${bars.join(", ")}`}
        >
          {bars.map((amount, index) => {
            const height = amount && Math.max(LEAST_HEIGHT, (amount / most) * HEIGHT);
            return (
              <rect key={index} x={index + 0.1} width={0.8} y={HEIGHT - height} height={height}>
                <title>{`From ${startOf(index)}: ${amount}`}</title>
              </rect>
            );
          })}
        </svg>
      </div>
    </div>
  );
}

/** Requests over time. Each series has its own scale, so that many warnings do not hide a few denials. */
export function Chart({
  hours,
  names,
  scope,
}: {
  hours: readonly Hour[];
  names: readonly Name[];
  scope: Scope;
}): JSX.Element {
  return (
    <figure class="card chart">
      {names.map((name) => (
        <Bars key={name} hours={hours} name={name} scope={scope} />
      ))}
      <figcaption class="quiet">
        <Time of={scope.since} />
        <span>now</span>
      </figcaption>
    </figure>
  );
}

/** What the counts leave out. */
export function Caveats({ scope, keptSince, uncounted }: Gaps & { scope: Scope }): JSX.Element {
  return (
    <p class="quiet">
      {scope.dryRun === "true" ? "Only dry runs are counted." : "Dry runs are not counted."}{" "}
      {uncounted && <b>{uncounted.toLocaleString()} decisions are not yet counted by rule. Refresh in a moment. </b>}
      {keptSince && (
        <b>
          The log is full, so rules are not counted in full before <Time of={keptSince} />.
        </b>
      )}
    </p>
  );
}
