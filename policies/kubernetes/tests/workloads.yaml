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
      expect: [workload-selector at spec.template.metadata.labels]
    - name: no selector
      set:
        spec.selector: null
      expect: [workload-selector at spec.selector]
    - name: a new selector
      was: {}
      set:
        spec.selector.matchLabels.tier: a
        spec.template.metadata.labels.tier: a
      expect: [workload-selector at spec.selector.matchLabels.tier]
    - name: an old selector that misses its template
      object: controller
      set:
        spec.selector.app: api
      expect: [replication-controller at spec.template.metadata.labels]
    - name: Pods that never restart
      set:
        spec.template.spec.restartPolicy: Never
      expect: [long-running-template at spec.template.spec.restartPolicy]
    - name: negative replicas
      set:
        spec.replicas: -1
      expect: [replicas at spec.replicas]
    - name: a deadline before a Pod is ready
      set:
        spec.minReadySeconds: 600
      expect: [deployment at spec.progressDeadlineSeconds]
    - name: Recreate with a rolling update
      set:
        spec.strategy: { type: Recreate, rollingUpdate: { maxSurge: 1 } }
      expect: [unused-rolling-update at spec.strategy.rollingUpdate]
    - name: a count in quotes
      set:
        spec.strategy.rollingUpdate.maxSurge: "1"
      expect: [pod-count at spec.strategy.rollingUpdate.maxSurge]
    - name: a surge of 200%
      set:
        spec.strategy.rollingUpdate.maxSurge: 200%
    - name: more than all Pods
      object: budget
      set:
        spec.minAvailable: 150%
      expect: [pod-count at spec.minAvailable]
    - name: no room for a rollout
      set:
        spec.strategy.rollingUpdate: { maxSurge: 0, maxUnavailable: 0% }
      expect: [deployment-progress at spec.strategy.rollingUpdate.maxUnavailable]
    - name: a surge beside the default
      object: daemonSet
      set:
        spec.updateStrategy.rollingUpdate.maxSurge: 1
      expect: [daemon-set at spec.updateStrategy.rollingUpdate]
    - name: an unknown management policy
      object: statefulSet
      set:
        spec.podManagementPolicy: Ordered
      expect: [stateful-set at spec.podManagementPolicy]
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
      expect: ["stateful-set-update at spec.volumeClaimTemplates[0].spec.resources.requests.storage"]
    - name: the same size in another unit
      object: statefulSet
      was: {}
      set:
        spec.volumeClaimTemplates[0].spec.resources.requests.storage: 1024Mi
    - name: a negative history
      object: statefulSet
      set:
        spec.revisionHistoryLimit: -1
      expect: [negative-history at spec.revisionHistoryLimit]
    - name: a revision with no data
      object: revision
      set:
        data: null
      expect: [controller-revision at data]
    - name: both ends of a budget
      object: budget
      set:
        spec.maxUnavailable: 1
      expect: [disruption-budget at spec]
    - name: generateName is not read on an update
      object: statefulSet
      was: {}
      set: { metadata.generateName: A }
    - name: a controller with no selector or template
      object: controller
      set:
        spec: {}
      expect: [replication-controller at spec.selector, replication-controller at spec.template]
    - name: a Deployment with a deadline and negative numbers
      set:
        spec.template.spec.activeDeadlineSeconds: 60
        spec.minReadySeconds: -1
        spec.revisionHistoryLimit: -1
        spec.strategy.rollingUpdate.maxSurge: -1
      expect:
        - replicas at spec.minReadySeconds
        - deployment at spec.revisionHistoryLimit
        - pod-count at spec.strategy.rollingUpdate.maxSurge
        - long-running-template at spec.template.spec.activeDeadlineSeconds
    - name: an unknown strategy for a Deployment
      set:
        spec.strategy.type: Canary
      expect: [deployment at spec.strategy.type]
    - name: a DaemonSet with negative numbers and an unknown strategy
      object: daemonSet
      set:
        spec.minReadySeconds: -1
        spec.revisionHistoryLimit: -1
        spec.updateStrategy.type: Recreate
      expect:
        - daemon-set at spec.minReadySeconds
        - daemon-set at spec.revisionHistoryLimit
        - daemon-set at spec.updateStrategy.type
    - name: a StatefulSet with unknown policies
      object: statefulSet
      set:
        spec.updateStrategy.type: Recreate
        spec.persistentVolumeClaimRetentionPolicy: { whenDeleted: Keep, whenScaled: Keep }
        spec.serviceName: a.b
      expect:
        - stateful-set at spec.persistentVolumeClaimRetentionPolicy.whenDeleted
        - stateful-set at spec.persistentVolumeClaimRetentionPolicy.whenScaled
        - stateful-set at spec.serviceName
        - stateful-set at spec.updateStrategy.type
    - name: a StatefulSet with negative numbers
      object: statefulSet
      set:
        spec.updateStrategy.rollingUpdate.partition: -1
        spec.ordinals.start: -1
      expect: [stateful-set at spec.ordinals.start, stateful-set at spec.updateStrategy.rollingUpdate.partition]
    - name: a claim template with no name
      object: statefulSet
      set:
        spec.volumeClaimTemplates[0].metadata.name: null
      expect: ["stateful-set at spec.volumeClaimTemplates[0].metadata.name"]
    - name: a claim template with a dot in its name
      object: statefulSet
      set:
        spec.volumeClaimTemplates[0].metadata.name: a.b
      expect: ["stateful-set at spec.volumeClaimTemplates[0].metadata.name"]
    - name: another Service for a StatefulSet
      object: statefulSet
      was: {}
      set:
        spec.serviceName: api
      expect: [stateful-set-update at spec.serviceName]
    - name: another Pod management policy
      object: statefulSet
      was: {}
      set:
        spec.podManagementPolicy: Parallel
      expect: [stateful-set-update at spec.podManagementPolicy]
    - name: another history limit on 1.32
      kubernetes: "1.32"
      object: statefulSet
      was: {}
      set:
        spec.revisionHistoryLimit: 3
      expect: [stateful-set-update at spec.revisionHistoryLimit]
    - name: a negative revision, of a list
      object: revision
      set:
        revision: -1
        data: [a]
      expect: [controller-revision at data, controller-revision at revision]
    - name: other data for a revision
      object: revision
      was: {}
      set:
        data.a: c
      expect: [controller-revision at data.a]
    - name: an unknown eviction policy
      object: budget
      set:
        spec.unhealthyPodEvictionPolicy: Never
      expect: [disruption-budget at spec.unhealthyPodEvictionPolicy]
