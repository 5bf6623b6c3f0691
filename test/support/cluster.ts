import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

export function kubectl(cluster, args, object) {
  const input = object && JSON.stringify(object);
  return spawnSync(
    cluster.programs.kubectl,
    [`--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${cluster.folder}/cache`, ...args],
    { input, encoding: "utf8" },
  );
}

/** The server takes up a new webhook or policy a moment after it stores it. */
export async function eventually(condition) {
  for (let attempt = 0; attempt < 150; attempt++) {
    if (await condition()) return;
    await sleep(200);
  }
  throw new Error(`This never came true: ${condition}`);
}
