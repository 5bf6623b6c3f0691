apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, labels: { app: web } }
      spec: { containers: [{ name: web, image: web }] }
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: web }] }
    range: { apiVersion: v1, kind: LimitRange, metadata: { name: team }, spec: { limits: [{ type: Container }] } }
    job:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: sum }
      spec:
        completionMode: Indexed
        completions: 100001
        parallelism: 10000
        template: { spec: { restartPolicy: Never, containers: [{ name: sum, image: sum }] } }
    schema:
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: { name: catch-all }
      spec:
        priorityLevelConfiguration: { name: catch-all }
        matchingPrecedence: 10000
        distinguisherMethod: { type: ByUser }
        rules:
          - subjects:
              - { kind: Group, group: { name: system:unauthenticated } }
              - { kind: Group, group: { name: system:authenticated } }
            resourceRules: [{ verbs: ["*"], apiGroups: ["*"], resources: ["*"], namespaces: ["*"], clusterScope: true }]
            nonResourceRules: [{ verbs: ["*"], nonResourceURLs: ["*"] }]
    level:
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: { name: catch-all }
      spec: { type: Limited, limited: { nominalConcurrencyShares: 5, limitResponse: { type: Reject } } }
    class: { apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: { name: gpu }, spec: {} }
    node: { apiVersion: v1, kind: Node, metadata: { name: a } }
    claim:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: copy }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: 1Gi } }
        dataSource: { kind: PersistentVolumeClaim, name: data }
        dataSourceRef: { kind: PersistentVolumeClaim, name: data }
  cases:
    - name: a ratio of exactly max to min
      object: range
      set:
        spec.limits[0]: { type: Container, min: { cpu: 200m }, max: { cpu: 300m }, maxLimitRequestRatio: { cpu: 1.5 } }
    - name: another ratio that floats would miss
      object: range
      set:
        spec.limits[0]: { type: Pod, min: { cpu: 100m }, max: { cpu: 700m }, maxLimitRequestRatio: { cpu: 7 } }
    - name: a ratio a thousandth above max to min
      object: range
      set:
        spec.limits[0]: { type: Pod, min: { cpu: 200m }, max: { cpu: 300m }, maxLimitRequestRatio: { cpu: 1501m } }
      expect: [{ rule: limit-range-order, path: "spec.limits[0].maxLimitRequestRatio.cpu" }]
    - name: a key of the Pod twice in matchLabelKeys
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          - { topologyKey: zone, labelSelector: {}, matchLabelKeys: [app, app] }
      expect:
        - {
            rule: match-label-keys,
            path: "spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[1]",
          }
    - name: a key twice that the Pod lacks
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          - { topologyKey: zone, labelSelector: {}, matchLabelKeys: [tier, tier] }
    - name: a key twice in a template
      object: deployment
      set:
        spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          - { topologyKey: zone, labelSelector: {}, matchLabelKeys: [app, app] }
    - name: a key twice in a spread
      set:
        spec.topologySpreadConstraints:
          - {
              topologyKey: zone,
              maxSkew: 1,
              whenUnsatisfiable: DoNotSchedule,
              labelSelector: {},
              matchLabelKeys: [app, app],
            }
      expect: [{ rule: match-label-keys, path: "spec.topologySpreadConstraints[0].matchLabelKeys[1]" }]
    - name: an empty list of groups on Windows
      set:
        spec.os: { name: windows }
        spec.securityContext: { supplementalGroups: [] }
      expect: [{ rule: operating-system, path: spec.securityContext.supplementalGroups }]
    - name: a node label that has no successor
      set:
        spec.nodeSelector: { app.kubernetes.io/created-by: a }
      expect: [{ rule: deprecated-node-label, path: 'spec.nodeSelector["app.kubernetes.io/created-by"]' }]
    - name: a file inside one whose path ends with a slash
      set:
        spec.volumes: [{ name: a, secret: { secretName: a, items: [{ key: a, path: d/ }, { key: b, path: d/e }] } }]
      expect: [{ rule: overlapping-files, path: "spec.volumes[0].secret" }]
    - name: many indexes
      object: job
    - name: many indexes, and many at once
      object: job
      set:
        spec.parallelism: 10001
      expect: [{ rule: large-indexed-job, path: spec.parallelism }]
    - name: many at once, of fewer indexes
      object: job
      set:
        spec.parallelism: 10001
        spec.completions: 100000
    - name: the schema catch-all as it is
      object: schema
    - name: the schema exempt as it is
      object: schema
      set:
        metadata.name: exempt
        spec.priorityLevelConfiguration.name: exempt
        spec.matchingPrecedence: 1
        spec.distinguisherMethod: null
        spec.rules[0].subjects: [{ kind: Group, group: { name: system:masters } }]
    - name: the schema catch-all changed throughout
      object: schema
      set:
        spec: { priorityLevelConfiguration: { name: team } }
      expect:
        - { rule: mandatory-flow-schema, path: spec.priorityLevelConfiguration.name }
        - { rule: mandatory-flow-schema, path: spec.matchingPrecedence }
        - { rule: mandatory-flow-schema, path: spec.distinguisherMethod }
        - { rule: mandatory-flow-schema, path: spec.rules }
    - name: the level catch-all as it is
      object: level
    - name: the level catch-all changed throughout
      object: level
      set:
        spec.limited: { lendablePercent: 1, borrowingLimitPercent: 1, limitResponse: { type: Queue, queuing: {} } }
      expect:
        - { rule: mandatory-priority-level, path: spec.limited.nominalConcurrencyShares }
        - { rule: mandatory-priority-level, path: spec.limited.lendablePercent }
        - { rule: mandatory-priority-level, path: spec.limited.borrowingLimitPercent }
        - { rule: mandatory-priority-level, path: spec.limited.limitResponse.type }
    - name: parameters of over 10 KiB
      object: class
      set:
        spec.config:
          - opaque:
              driver: gpu.example.com
              parameters:
                a: &a xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
                b: &b [*a, *a, *a, *a, *a, *a, *a, *a, *a, *a]
                c: [*b, *b, *b, *b, *b, *b, *b, *b, *b]
      expect: [{ rule: device-configuration, path: "spec.config[0].opaque.parameters" }]
    - name: a ratio between two zeros
      object: range
      set:
        spec.limits[0]: { type: Pod, min: { cpu: 0 }, max: { cpu: 0 }, maxLimitRequestRatio: { cpu: 2 } }
    - name: a negative cost of deletion may have any number of zeros
      set:
        metadata.annotations: { controller.kubernetes.io/pod-deletion-cost: "-00000000001" }
    - name: an empty namespace does not make two sources differ
      object: claim
      set:
        spec.dataSourceRef.namespace: ""
    - name: a node with no room to swap
      object: node
      set:
        status.nodeInfo.swap.capacity: 0
      expect: [{ rule: node, path: status.nodeInfo.swap.capacity }]
    - name: two ranges of IPv4, one written as IPv6
      object: node
      set:
        spec.podCIDRs: [10.0.0.0/8, "::ffff:11.0.0.0/104"]
      expect: [{ rule: node, path: "spec.podCIDRs[1]" }, { rule: ambiguous-address, path: "spec.podCIDRs[1]" }]
