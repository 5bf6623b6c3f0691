import { type Service, send } from "../src/client/client.ts";
import { DAY } from "../src/policy/exceptions.ts";
import { fillLog } from "./log.ts";
import { cpuOf, type Figure, inTurns, milliseconds } from "./measure.ts";
import { start } from "./service.ts";

const SIZES = [10_000, 100_000] as const;
const ROUNDS = 7;
const REPEATS = 20;

const activity = (span: string): string => `activity?${span}&limit=1000`;
const search = (span: string, query = ""): string => `decisions?${span}&limit=50${query && `&${query}`}`;

/** What the page asks of a cluster for each view. The other views do not open the cluster's store. */
function viewsAt(now: number): Record<string, readonly string[]> {
  const last = (days: number): string => `since=${new Date(now - days * DAY).toISOString()}&dryRun=false`;
  const month = last(30);
  const ofRule = (rule: string): string[] => [`impact?${month}&limit=20&rule=${rule}`, search(month, `rule=${rule}`)];
  return {
    "the last day": [activity(last(1)), search(last(1))],
    "30 days": [activity(month), search(month)],
    "a common rule": ofRule("module-0/rule-0"),
    "a rare rule": ofRule("module-9/rule-59"),
    "a name": [search(month, "workload=app-7")],
    "a name that is not there": [search(month, "workload=nothing")],
    "a user in a namespace": [search(month, "user=user-3&namespace=team-3")],
    "a user, elsewhere": [search(month, "user=user-3&namespace=team-4")],
    "a module's denials": [search(month, "rule=module-1&verdict=deny")],
    "a page far back": [search(month, `cursor=${new Date(now - 25 * DAY).toISOString()}_0`)],
    "a cluster's health": ["status"],
  };
}

async function ask(service: Service, cluster: string, paths: readonly string[]): Promise<void> {
  for (const each of paths) {
    const [path, query] = each.split("?");
    await send(service, "GET", `/v1/clusters/${cluster}/${path}`, {
      query: Object.fromEntries(new URLSearchParams(query)),
    });
  }
}

/** Only the service's part, since the browser's does not grow with the log and would flatter the ratio. */
export async function views(): Promise<Figure[]> {
  const service = await start();
  try {
    const fill = async (size: number): Promise<number> => {
      await send(service, "PUT", `/v1/clusters/of-${size}`, { body: "{}" });
      const before = cpuOf(service.pids);
      await fillLog(service, `of-${size}`, size);
      return ((cpuOf(service.pids) - before) / size) * 1000;
    };
    const [few, many] = [await fill(SIZES[0]), await fill(SIZES[1])];
    const figures: Figure[] = [
      { work: "Storing 1,000 decisions, CPU", ours: milliseconds(many), theirs: milliseconds(few) },
    ];
    for (const [name, paths] of Object.entries(viewsAt(Date.now()))) {
      const cpuFor = (size: number) => async (): Promise<number> => {
        const before = cpuOf(service.pids);
        for (let repeat = 0; repeat < REPEATS; repeat++) await ask(service, `of-${size}`, paths);
        return (cpuOf(service.pids) - before) / REPEATS;
      };
      const [small, large] = await inTurns(ROUNDS, cpuFor(SIZES[0]), cpuFor(SIZES[1]));
      const texts = { ours: milliseconds(large), theirs: milliseconds(small) };
      figures.push({ work: `Ten times the log: ${name}`, ...texts, ratio: large / small, target: { most: 3 } });
    }
    return figures;
  } finally {
    await service.stop();
  }
}
