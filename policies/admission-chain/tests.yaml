apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: admission-chain }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers:
          - {
              name: web,
              image: "nginx:1.27",
              resources: { requests: { cpu: 500m, memory: 1Gi }, limits: { cpu: "1", memory: 1Gi } },
            }
    claim:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 5Gi } } }
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { type: NodePort, ports: [{ name: http, port: 80 }] }
    namespace:
      apiVersion: v1
      kind: Namespace
      metadata: { name: default, labels: { pod-security.kubernetes.io/enforce: baseline } }
    containerRange:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: containers }
      spec:
        {
          limits:
            [{ type: Container, min: { memory: 64Mi }, max: { memory: 2Gi }, maxLimitRequestRatio: { cpu: "2" } }],
        }
    podRange:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: pods }
      spec: { limits: [{ type: Pod, min: { memory: 64Mi }, max: { memory: 2Gi }, maxLimitRequestRatio: { cpu: "2" } }] }
    claimRange:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: claims }
      spec: { limits: [{ type: PersistentVolumeClaim, min: { storage: 1Gi }, max: { storage: 5Gi } }] }
    defaults:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: defaults }
      spec: { limits: [{ type: Container, default: { cpu: 100m, memory: 128Mi } }] }
    compute: &quota
      apiVersion: v1
      kind: ResourceQuota
      metadata: { name: budget }
      spec:
        { hard: { cpu: "1", requests.memory: 2Gi, limits.cpu: "2", limits.memory: 2Gi, requests.example.com/gpu: "1" } }
    things:
      <<: *quota
      spec:
        hard:
          pods: "1"
          count/deployments.apps: "0"
          secrets: "0"
          services.loadbalancers: "0"
          services.nodeports: "1"
          requests.storage: 8Gi
          fast.storageclass.storage.k8s.io/requests.storage: 5Gi
          slow.storageclass.storage.k8s.io/persistentvolumeclaims: "0"
    noBestEffort: { <<: *quota, spec: { hard: { pods: "0" }, scopes: [BestEffort] } }
    noTerminating: { <<: *quota, spec: { hard: { pods: "0" }, scopes: [Terminating] } }
    noCrossing: { <<: *quota, spec: { hard: { pods: "0" }, scopes: [CrossNamespacePodAffinity] } }
    noCritical:
      <<: *quota
      spec:
        hard: { pods: "0" }
        scopeSelector:
          { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [system-node-critical] }] }
  cases:
    - {
        name: a level and a version,
        object: namespace,
        set: { 'metadata.labels["pod-security.kubernetes.io/warn-version"]': v1.30 },
      }
    - name: a level that does not exist
      object: namespace
      set: { 'metadata.labels["pod-security.kubernetes.io/enforce"]': strict }
      expect: ['pod-security at metadata.labels["pod-security.kubernetes.io/enforce"]']
    - name: a version without its v
      object: namespace
      set: { 'metadata.labels["pod-security.kubernetes.io/warn-version"]': "1.30" }
      expect: ['pod-security at metadata.labels["pod-security.kubernetes.io/warn-version"]']
    - { name: a Pod within its level, facts: [namespace] }
    - {
        name: a Pod beyond its level,
        facts: [namespace],
        set: { spec.hostPID: true },
        expect: [pod-security at spec.hostPID],
      }

    - { name: a container within its bounds, facts: [containerRange] }
    - name: a limit above the maximum
      facts: [containerRange]
      set: { "spec.containers[0].resources.limits.memory": 3Gi }
      expect: ["container-bounds at spec.containers[0].resources.limits.memory"]
    - name: a request below the minimum
      facts: [containerRange]
      set: { "spec.containers[0].resources.requests.memory": 63Mi }
      expect: ["container-bounds at spec.containers[0].resources.requests.memory"]
    - name: a limit too far above its request
      facts: [containerRange]
      set: { "spec.containers[0].resources.requests.cpu": 499m }
      expect: ["container-bounds at spec.containers[0].resources.limits.cpu"]
    - name: an init container with nothing to take a ratio of
      facts: [containerRange]
      set: { spec.initContainers: [{ name: setup, image: "busybox:1" }] }
      expect:
        - container-bounds at spec.initContainers[0].resources.limits
        - container-bounds at spec.initContainers[0].resources.requests

    - { name: a Pod within its bounds, facts: [podRange] }
    - name: a sidecar counts towards the Pod
      facts: [podRange]
      set:
        {
          spec.initContainers:
            [{ name: proxy, image: "envoy:1", restartPolicy: Always, resources: { limits: { memory: 1025Mi } } }],
        }
      expect:
        - pod-bounds at spec.containers[0].resources.limits.memory
        - pod-bounds at spec.initContainers[0].resources.limits.memory
    - name: an init container does not
      facts: [podRange]
      set: { spec.initContainers: [{ name: setup, image: "busybox:1", resources: { limits: { memory: 2Gi } } }] }
    - name: a Pod below the minimum
      facts: [podRange]
      set: { "spec.containers[0].resources.requests.memory": 63Mi }
      expect: ["pod-bounds at spec.containers[0].resources.requests.memory"]
    - name: a Pod whose limits are too far above its requests
      facts: [podRange]
      set: { "spec.containers[0].resources.requests.cpu": 499m }
      expect: ["pod-bounds at spec.containers[0].resources.limits.cpu"]
    - name: a Pod that says nothing
      facts: [podRange]
      set: { "spec.containers[0].resources": null }
      expect:
        ["pod-bounds at spec.containers[0].resources.limits", "pod-bounds at spec.containers[0].resources.requests"]
    - name: resources of the Pod itself
      facts: [podRange, compute]
      set: { "spec.containers[0].resources": null, spec.resources: { limits: { cpu: "1", memory: 1Gi } } }

    - { name: a claim within its bounds, object: claim, facts: [claimRange] }
    - name: a claim above the maximum
      object: claim
      facts: [claimRange]
      set: { spec.resources.requests.storage: 6Gi }
      expect: [claim-bounds at spec.resources.requests.storage]
    - name: a claim below the minimum
      object: claim
      facts: [claimRange]
      set: { spec.resources.requests.storage: 1G }
      expect: [claim-bounds at spec.resources.requests.storage]

    - { name: a Pod within its quotas, facts: [compute] }
    - name: a container that says nothing
      facts: [compute]
      set: { "spec.containers[0].resources": null }
      expect:
        - quota-demands at spec.containers[0].resources.requests.cpu
        - quota-demands at spec.containers[0].resources.requests.memory
        - quota-demands at spec.containers[0].resources.limits.cpu
        - quota-demands at spec.containers[0].resources.limits.memory
    - {
        name: a LimitRange says it for the container,
        facts: [compute, defaults],
        set: { "spec.containers[0].resources": null },
      }
    - name: a limit above the whole quota
      facts: [compute]
      set: { "spec.containers[0].resources.limits.memory": 3Gi }
      expect: ["quota-compute at spec.containers[0].resources.limits.memory"]
    - name: more devices than the whole quota
      facts: [compute]
      set: { 'spec.containers[0].resources.limits["example.com/gpu"]': "2" }
      expect: ['quota-compute at spec.containers[0].resources.limits["example.com/gpu"]']

    - { name: a claim within its quota, object: claim, facts: [things] }
    - name: a claim above the quota of its class
      object: claim
      facts: [things]
      set: { spec.resources.requests.storage: 6Gi }
      expect: [quota-storage at spec.resources.requests.storage]
    - {
        name: a class that is forbidden,
        object: claim,
        facts: [things],
        set: { spec.storageClassName: slow },
        expect: [quota-count at kind],
      }
    - { name: the one Pod that is allowed, facts: [things] }
    - name: a kind that is forbidden
      object: { apiVersion: v1, kind: Secret, metadata: { name: keys } }
      facts: [things]
      expect: [quota-count at kind]
    - { name: a Pod that is not best effort, facts: [noBestEffort] }
    - {
        name: a Pod that is,
        facts: [noBestEffort],
        set: { "spec.containers[0].resources": null },
        expect: [quota-count at kind],
      }
    - { name: a Pod with no deadline, facts: [noTerminating] }
    - {
        name: a Pod with one,
        facts: [noTerminating],
        set: { spec.activeDeadlineSeconds: 60 },
        expect: [quota-count at kind],
      }
    - { name: a Pod with no priority class, facts: [noCritical] }
    - name: a Pod with a forbidden one
      facts: [noCritical]
      set: { spec.priorityClassName: system-node-critical }
      expect: [quota-count at kind]
    - { name: a Pod that keeps to its namespace, facts: [noCrossing] }
    - name: a Pod that shuns those of other namespaces
      facts: [noCrossing]
      set:
        spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: zone, namespaceSelector: {} }]
      expect: [quota-count at kind]

    - { name: the one node port that is allowed, object: service, facts: [things] }
    - name: two node ports
      object: service
      facts: [things]
      set: { "spec.ports[1]": { name: https, port: 443 } }
      expect: [quota-services at spec.type]
    - {
        name: a load balancer,
        object: service,
        facts: [things],
        set: { spec.type: LoadBalancer },
        expect: [quota-services at spec.type],
      }
