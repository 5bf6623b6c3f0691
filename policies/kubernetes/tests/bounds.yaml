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
      expect: ["limit-range-order at spec.limits[0].maxLimitRequestRatio.cpu"]
    - name: a key of the Pod twice in matchLabelKeys
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          - { topologyKey: zone, labelSelector: {}, matchLabelKeys: [app, app] }
      expect:
        - match-label-keys at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[1]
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
      expect: ["match-label-keys at spec.topologySpreadConstraints[0].matchLabelKeys[1]"]
    - name: an empty list of groups on Windows
      set:
        spec.os: { name: windows }
        spec.securityContext: { supplementalGroups: [] }
      expect: [operating-system at spec.securityContext.supplementalGroups]
    - name: a node label that has no successor
      set:
        spec.nodeSelector: { app.kubernetes.io/created-by: a }
      expect: ['deprecated-node-label at spec.nodeSelector["app.kubernetes.io/created-by"]']
    - name: a file inside one whose path ends with a slash
      set:
        spec.volumes: [{ name: a, secret: { secretName: a, items: [{ key: a, path: d/ }, { key: b, path: d/e }] } }]
      expect: ["overlapping-files at spec.volumes[0].secret"]
    - name: many indexes
      object: job
    - name: many indexes, and many at once
      object: job
      set:
        spec.parallelism: 10001
      expect: [large-indexed-job at spec.parallelism]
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
    - name: the schema catch-all with another level
      object: schema
      set:
        spec.priorityLevelConfiguration.name: team
      expect: [mandatory-flow-schema at spec.priorityLevelConfiguration.name]
    - name: the schema catch-all with another precedence
      object: schema
      set:
        spec.matchingPrecedence: 1000
      expect: [mandatory-flow-schema at spec.matchingPrecedence]
    - name: the schema catch-all with no distinguisher
      object: schema
      set:
        spec.distinguisherMethod: null
      expect: [mandatory-flow-schema at spec.distinguisherMethod]
    - name: the schema catch-all with no rules
      object: schema
      set:
        spec.rules: null
      expect: [mandatory-flow-schema at spec.rules]
    - name: the level catch-all as it is
      object: level
    - name: the level catch-all with more shares
      object: level
      set:
        spec.limited.nominalConcurrencyShares: 30
      expect: [mandatory-priority-level at spec.limited.nominalConcurrencyShares]
    - name: the level catch-all with shares to lend
      object: level
      set:
        spec.limited.lendablePercent: 1
      expect: [mandatory-priority-level at spec.limited.lendablePercent]
    - name: the level catch-all with a borrowing limit
      object: level
      set:
        spec.limited.borrowingLimitPercent: 1
      expect: [mandatory-priority-level at spec.limited.borrowingLimitPercent]
    - name: the level catch-all with queues
      object: level
      set:
        spec.limited.limitResponse: { type: Queue, queuing: {} }
      expect: [mandatory-priority-level at spec.limited.limitResponse.type]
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
      expect: ["device-configuration at spec.config[0].opaque.parameters"]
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
      expect: [node at status.nodeInfo.swap.capacity]
    - name: two ranges of IPv4, one written as IPv6
      object: node
      set:
        spec.podCIDRs: [10.0.0.0/8, "::ffff:11.0.0.0/104"]
      expect:
        - node at spec.podCIDRs[1]
        - ambiguous-address at spec.podCIDRs[1]
