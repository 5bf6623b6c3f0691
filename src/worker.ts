export { app as default } from "./api/app.ts";
export { ClusterStore } from "./store/cluster.ts";
export { Registry } from "./store/registry.ts";
