import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** It does not block, since the server may call a webhook that this process takes part in. */
export function kubectl(cluster, args, object) {
  const flags = [`--kubeconfig=${cluster.kubeconfig}`, `--cache-dir=${cluster.folder}/cache`];
  return new Promise((resolve) => {
    const child = execFile(cluster.programs.kubectl, [...flags, ...args], (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(object && JSON.stringify(object));
  });
}

/** The server takes up a new webhook or policy a moment after it stores it. */
export async function eventually(condition) {
  for (let attempt = 0; attempt < 150; attempt++) {
    if (await condition()) return;
    await sleep(200);
  }
  throw new Error(`This never came true: ${condition}`);
}
