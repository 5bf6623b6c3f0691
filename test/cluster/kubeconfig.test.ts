import { execFile } from "node:child_process";
import { test } from "vitest";
import { findPrograms } from "../../scripts/cluster/programs.ts";
import { expectCase, KUBECONFIG_CASES } from "../support/kubeconfig-cases.ts";

const { kubectl } = findPrograms();

const start = (options) =>
  new Promise((resolve) =>
    execFile(kubectl, ["get", "--raw=/version"], options, (_error, _stdout, stderr) => resolve({ stderr })),
  );

test.each(Object.entries(KUBECONFIG_CASES))("kubectl does as we do with %s", (_, given) => expectCase(given, start));
