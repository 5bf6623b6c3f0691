import { isObject, type JsonObject, objectOrEmpty } from "../../primitives/json.ts";
import { metadataOf } from "../identity.ts";
import { type Defaulter, type Defaults, ensure, fill } from "./defaulter.ts";

function rollingByDefault(values: JsonObject): Defaulter {
  return (self) => {
    self.type ??= "RollingUpdate";
    if (self.type === "RollingUpdate") fill(ensure(self, "rollingUpdate"), values);
  };
}

export const appsDefaults: Defaults = {
  DeploymentSpec: { replicas: 1, revisionHistoryLimit: 10, progressDeadlineSeconds: 600 },
  DeploymentStrategy: rollingByDefault({ maxUnavailable: "25%", maxSurge: "25%" }),
  DaemonSetSpec: { revisionHistoryLimit: 10 },
  DaemonSetUpdateStrategy: rollingByDefault({ maxUnavailable: 1, maxSurge: 0 }),
  ReplicaSetSpec: { replicas: 1 },
  StatefulSetSpec: (self) => {
    fill(self, { replicas: 1, revisionHistoryLimit: 10, podManagementPolicy: "OrderedReady" });
    fill(ensure(self, "persistentVolumeClaimRetentionPolicy"), { whenDeleted: "Retain", whenScaled: "Retain" });
    for (const claim of Array.isArray(self.volumeClaimTemplates) ? self.volumeClaimTemplates.filter(isObject) : []) {
      Object.assign(claim, { apiVersion: "v1", kind: "PersistentVolumeClaim" });
    }
  },
  StatefulSetUpdateStrategy: (self) => {
    if (self.type === undefined) fill(self, { type: "RollingUpdate", rollingUpdate: {} });
    if (self.type === "RollingUpdate" && isObject(self.rollingUpdate)) self.rollingUpdate.partition ??= 0;
  },
};

/** A CronJob's template gets none of these. */
const job: Defaulter = (self) => {
  const spec = objectOrEmpty(self.spec);
  if (spec.completions === undefined && spec.parallelism === undefined) spec.completions = 1;
  fill(spec, {
    parallelism: 1,
    backoffLimit: spec.backoffLimitPerIndex === undefined ? 6 : 2 ** 31 - 1,
    completionMode: "NonIndexed",
    suspend: false,
    manualSelector: false,
    podReplacementPolicy: spec.podFailurePolicy ? "Failed" : "TerminatingOrFailed",
  });
  fill(metadataOf(self), { labels: metadataOf(objectOrEmpty(spec.template)).labels });
};

export const batchDefaults: Defaults = {
  Job: job,
  PodFailurePolicyOnPodConditionsPattern: (self) => {
    self.status ||= "True";
  },
  CronJobSpec: { concurrencyPolicy: "Allow", suspend: false, successfulJobsHistoryLimit: 3, failedJobsHistoryLimit: 1 },
};

const scalingPolicy = (type: string, value: number): JsonObject => ({ type, value, periodSeconds: 15 });

export const autoscalingDefaults: Defaults = {
  HorizontalPodAutoscalerSpec: { minReplicas: 1 },
  HorizontalPodAutoscaler: (self) => {
    if (self.apiVersion === "autoscaling/v1") return;
    const resource = { name: "cpu", target: { type: "Utilization", averageUtilization: 80 } };
    fill(objectOrEmpty(self.spec), { metrics: [{ type: "Resource", resource }] });
  },
  HorizontalPodAutoscalerBehavior: (self) => {
    const policies = [scalingPolicy("Pods", 4), scalingPolicy("Percent", 100)];
    fill(ensure(self, "scaleUp"), { stabilizationWindowSeconds: 0, selectPolicy: "Max", policies });
    fill(ensure(self, "scaleDown"), { selectPolicy: "Max", policies: [scalingPolicy("Percent", 100)] });
  },
};
