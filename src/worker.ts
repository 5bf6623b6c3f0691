export { app as default } from "./api/app.ts";
export { HeavyWork } from "./api/heavy-work.ts";
export { Lifecycle } from "./api/lifecycle.ts";
export { ClusterStore } from "./store/cluster.ts";
export { Registry } from "./store/registry.ts";
