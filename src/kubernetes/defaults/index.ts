import { getOwn } from "../../primitives/json.ts";
import type { Struct } from "../schema.ts";
import { clusterDefaults } from "./cluster.ts";
import { coreDefaults } from "./core.ts";
import { type Defaulter, type Defaults, fill } from "./defaulter.ts";
import { podDefaults } from "./pods.ts";
import { appsDefaults, autoscalingDefaults, batchDefaults } from "./workloads.ts";

export type { Defaulter };

const BY_GROUP: Readonly<Record<string, Defaults>> = {
  core: { ...coreDefaults, ...podDefaults },
  apps: appsDefaults,
  batch: batchDefaults,
  autoscaling: autoscalingDefaults,
  ...clusterDefaults,
};

export function defaulterOf({ group, name }: Struct): Defaulter | undefined {
  const defaults = getOwn(getOwn(BY_GROUP, group) ?? {}, name);
  return typeof defaults === "object" ? (object) => fill(object, defaults) : defaults;
}
