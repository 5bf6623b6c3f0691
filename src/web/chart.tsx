import type { JSX } from "preact";

const HOUR = 3_600_000;
const HEIGHT = 100;

export interface Hour {
  readonly time: string;
  readonly allowed: number;
  readonly warned: number;
  readonly denied: number;
}

interface Bar {
  readonly start: number;
  denied: number;
}

function barsOf(hours: readonly Hour[], since: number, step: number): Bar[] {
  const bars = Array.from({ length: Math.floor((Date.now() - since) / step) + 1 }, (_, index) => ({
    start: since + index * step,
    denied: 0,
  }));
  for (const { time, denied } of hours) {
    const bar = bars[Math.floor((Date.parse(time) - since) / step)];
    if (bar) bar.denied += denied;
  }
  return bars;
}

/** Denials over time, in bars of `stepHours`. */
export function Chart({
  hours,
  since,
  stepHours,
}: {
  hours: readonly Hour[];
  since: number;
  stepHours: number;
}): JSX.Element {
  const bars = barsOf(hours, since, stepHours * HOUR);
  const most = Math.max(...bars.map(({ denied }) => denied));
  const labelOf = (time: number): string =>
    new Date(time).toLocaleString(undefined, { month: "short", day: "numeric", hour: "numeric" });
  const unit = stepHours === 1 ? "hour" : `${stepHours} hours`;
  return (
    <figure class="chart">
      <figcaption class="quiet">
        {most > 0 ? `Denials per ${unit}. The tallest bar is ${most}.` : "Nothing was denied."}
      </figcaption>
      <svg
        viewBox={`0 0 ${bars.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Denials per ${unit}: ${bars.map(({ denied }) => denied).join(", ")}`}
      >
        {bars.map(({ start, denied }, index) => {
          const height = denied && Math.max(2, (denied / most) * HEIGHT);
          return (
            <rect key={start} x={index + 0.1} width={0.8} y={HEIGHT - height} height={height}>
              <title>{`${labelOf(start)}: ${denied}`}</title>
            </rect>
          );
        })}
      </svg>
      <div class="row quiet">
        <span>{labelOf(since)}</span>
        <span>now</span>
      </div>
    </figure>
  );
}
