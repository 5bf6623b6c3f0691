apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: web, image: nginx:1.27 }]
    daemonSet:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: web, image: nginx:1.27 }]
    replicaSet:
      apiVersion: apps/v1
      kind: ReplicaSet
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: web, image: nginx:1.27 }]
    statefulSet:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: web, image: nginx:1.27 }]
        serviceName: web
        volumeClaimTemplates:
          - metadata: { name: data }
            spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
    controller:
      apiVersion: v1
      kind: ReplicationController
      metadata: { name: web }
      spec:
        selector: { app: web }
        template:
          metadata: { labels: { app: web } }
          spec:
            containers: [{ name: web, image: nginx:1.27 }]
    revision: { apiVersion: apps/v1, kind: ControllerRevision, metadata: { name: web-1 }, revision: 1, data: { a: b } }
    budget: { apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: { name: web }, spec: { minAvailable: 50% } }
  cases:
    - name: a Deployment
    - name: a DaemonSet
      object: daemonSet
    - name: a ReplicaSet
      object: replicaSet
    - name: a ReplicationController
      object: controller
    - name: a ControllerRevision
      object: revision
    - name: a PodDisruptionBudget
      object: budget
    - name: a StatefulSet mounts its claim templates
      object: statefulSet
      set:
        spec.template.spec.containers[0].volumeMounts: [{ name: data, mountPath: /data }]
    - name: a selector that misses its template
      set:
        spec.selector.matchLabels.app: api
      expect: [{ rule: workload-selector, path: spec.template.metadata.labels }]
    - name: no selector
      set:
        spec.selector: null
      expect: [workload-selector]
    - name: a new selector
      was: {}
      set:
        spec.selector.matchLabels.tier: a
        spec.template.metadata.labels.tier: a
      expect: [{ rule: workload-selector, path: spec.selector.matchLabels.tier }]
    - name: an old selector that misses its template
      object: controller
      set:
        spec.selector.app: api
      expect: [replication-controller]
    - name: Pods that never restart
      set:
        spec.template.spec.restartPolicy: Never
      expect: [long-running-template]
    - name: negative replicas
      set:
        spec.replicas: -1
      expect: [replicas]
    - name: a deadline before a Pod is ready
      set:
        spec.minReadySeconds: 600
      expect: [deployment]
    - name: Recreate with a rolling update
      set:
        spec.strategy: { type: Recreate, rollingUpdate: { maxSurge: 1 } }
      expect: [unused-rolling-update]
    - name: a count in quotes
      set:
        spec.strategy.rollingUpdate.maxSurge: "1"
      expect: [pod-count]
    - name: a surge of 200%
      set:
        spec.strategy.rollingUpdate.maxSurge: 200%
    - name: more than all Pods
      object: budget
      set:
        spec.minAvailable: 150%
      expect: [pod-count]
    - name: no room for a rollout
      set:
        spec.strategy.rollingUpdate: { maxSurge: 0, maxUnavailable: 0% }
      expect: [deployment-progress]
    - name: a surge beside the default
      object: daemonSet
      set:
        spec.updateStrategy.rollingUpdate.maxSurge: 1
      expect: [daemon-set]
    - name: an unknown management policy
      object: statefulSet
      set:
        spec.podManagementPolicy: Ordered
      expect: [stateful-set]
    - name: more replicas
      object: statefulSet
      was: {}
      set:
        spec.replicas: 3
    - name: a larger claim template
      object: statefulSet
      was: {}
      set:
        spec.volumeClaimTemplates[0].spec.resources.requests.storage: 2Gi
      expect: [{ rule: stateful-set-update, path: "spec.volumeClaimTemplates[0].spec.resources.requests.storage" }]
    - name: the same size in another unit
      object: statefulSet
      was: {}
      set:
        spec.volumeClaimTemplates[0].spec.resources.requests.storage: 1024Mi
    - name: a negative history
      object: statefulSet
      set:
        spec.revisionHistoryLimit: -1
      expect: [negative-history]
    - name: a revision with no data
      object: revision
      set:
        data: null
      expect: [controller-revision]
    - name: both ends of a budget
      object: budget
      set:
        spec.maxUnavailable: 1
      expect: [disruption-budget]
    - name: generateName is not read on an update
      object: statefulSet
      was: {}
      set: { metadata.generateName: A }
