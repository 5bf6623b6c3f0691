import { expect, vi } from "vitest";
import { runAsync } from "./cli.ts";

/** Repeats assertions until they hold. Agents learn of a change within a few seconds. */
export const soon = (assertions, timeout = 45_000) => vi.waitFor(assertions, { timeout, interval: 300 });

/** Runs `kubeverdict status`. Each fault is a line, as `check: message`. */
export async function statusOf(env) {
  const { status, stdout, stderr } = await runAsync(["status", "--json"], { env });
  expect(stderr).toBe("");
  const { checks } = JSON.parse(stdout);
  return { status, checks, faults: checks.filter(({ ok }) => !ok).map(({ check, message }) => `${check}: ${message}`) };
}

export const expectHealthy = (env) =>
  soon(async () => expect(await statusOf(env)).toMatchObject({ faults: [], status: 0 }));

export const expectFaults = (env, ...patterns) =>
  soon(async () => {
    const { status, faults } = await statusOf(env);
    expect(faults).toEqual(expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern))));
    expect(status).toBe(1);
  });

/** An agent's samples, by their names without the prefix and with their labels. */
export async function metricsOf({ statusUrl }) {
  const text = await (await fetch(`${statusUrl}/metrics`)).text();
  return Object.fromEntries(
    [...text.matchAll(/^kubeverdict_(.*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );
}
