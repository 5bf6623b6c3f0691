import { expect, test, vi } from "vitest";
import { runProgram } from "../../src/repository/programs.ts";

test("a program gets the user's variables, and not the service's token", async () => {
  vi.stubEnv("KUBEVERDICT_TOKEN", "secret").stubEnv("HELM_NAMESPACE", "shop");
  const script = "[process.env.KUBEVERDICT_TOKEN, process.env.HELM_NAMESPACE].join()";
  const outcome = await runProgram(process.execPath, ["-p", script]).finally(vi.unstubAllEnvs);
  expect(outcome).toEqual({ output: ",shop\n" });
});
