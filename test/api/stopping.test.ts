import { expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { change, privilegedPod, review } from "../support/objects.ts";
import { profileUsing, startService } from "../support/service.ts";

test.each([
  ["SIGTERM to the command", ({ process: child }) => child.kill("SIGTERM")],
  ["SIGINT to the command", ({ process: child }) => child.kill("SIGINT")],
  [
    "SIGTERM to each process, as from systemd",
    ({ process: child, children }) => {
      for (const { pid } of [...children(), child]) process.kill(pid, "SIGTERM");
    },
  ],
])("after %s, every review that was answered is in the log", async (_, signal) => {
  const data = `--data=${folderWith({})}`;
  const first = await startService([data]);
  await first.call("PUT", "/v1/profiles/own", profileUsing("pod-security-baseline"));
  await first.call("PUT", "/v1/clusters/east", { profile: "own" });
  const answered = [];
  const sending = ["a", "b", "c", "d"].map(async (sender) => {
    for (let index = 0; ; index++) {
      const name = `${sender}-${index}`;
      await first.call("POST", "/v1/clusters/east/admit", review(change(privilegedPod, { "metadata.name": name })));
      if (answered.push(name) === 100) signal(first);
    }
  });
  await Promise.allSettled(sending);
  expect(await first.exited).toEqual([0, null]);

  const { call } = await startService([data]);
  const { decisions } = (await call("GET", "/v1/clusters/east/decisions?limit=1000")).body;
  expect(answered.length).toBeGreaterThanOrEqual(100);
  expect(decisions.map(({ name }) => name).sort()).toEqual(answered.sort());
});
