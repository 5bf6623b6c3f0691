import { defineConfig } from "vitest/config";

/** These need more than Node, and their first run installs it. */
const CLUSTER = ["test/cluster/**/*.test.ts"];
const DELIVERY = ["test/{browser,delivery}/**/*.test.ts"];
const SLOW = { testTimeout: 300_000, hookTimeout: 900_000, fileParallelism: false };

export default defineConfig({
  test: {
    projects: [
      {
        test: { name: "unit", include: ["test/**/*.test.ts"], exclude: [...CLUSTER, ...DELIVERY], testTimeout: 60_000 },
      },
      { test: { name: "cluster", include: CLUSTER, ...SLOW } },
      { test: { name: "delivery", include: DELIVERY, ...SLOW } },
    ],
  },
});
