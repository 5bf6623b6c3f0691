apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
    priority: { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: { name: high }, value: 1000 }
    runtime: { apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: { name: sandbox }, handler: runsc }
  cases:
    - name: every way to choose a node
      set:
        spec.nodeSelector: { kubernetes.io/os: linux }
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [
            {
              matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }],
              matchFields: [{ key: metadata.name, operator: NotIn, values: [a] }],
            },
          ]
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution:
          [{ weight: 1, preference: { matchExpressions: [{ key: disk, operator: In, values: [ssd] }] } }]
        spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [
            {
              topologyKey: kubernetes.io/hostname,
              labelSelector: { matchLabels: { app: web } },
              matchLabelKeys: [hash],
            },
          ]
        spec.topologySpreadConstraints:
          [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, labelSelector: {} }]
        spec.tolerations: [{ operator: Exists }]
        spec.schedulingGates: [{ name: example.com/quota }]
    - name: a node selector with a space
      set:
        spec.nodeSelector: { disk: very fast }
      expect: [node-selector at spec.nodeSelector.disk]
    - name: Gt with two values
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: cores, operator: Gt, values: ["4", "8"] }] }]
      expect:
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values
    - name: no terms
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: []
      expect:
        - node-selector-terms at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
    - name: a preference with a space
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution:
          [{ weight: 1, preference: { matchExpressions: [{ key: a, operator: In, values: [a b] }] } }]
      expect:
        - preferred-node-value at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.matchExpressions[0].values[0]
    - name: a weight past 100
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 200, preference: {} }]
      expect:
        - affinity-weight at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight
    - name: no topology key
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: {} }]
      expect:
        - pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
    - name: a key that the selector has too
      set:
        metadata.labels: { app: web }
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: zone, labelSelector: { matchLabels: { app: web } }, matchLabelKeys: [app] }]
      expect:
        - match-label-keys at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[0]
    - name: no skew
      set:
        spec.topologySpreadConstraints: [{ topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {} }]
      expect: ["topology-spread at spec.topologySpreadConstraints[0].maxSkew"]
    - name: no selector
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: zone }]
      expect:
        - no-label-selector at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector
    - name: Exists with a value
      set:
        spec.tolerations: [{ key: a, operator: Exists, value: b }]
      expect: ["toleration at spec.tolerations[0].value"]
    - name: a gate and a node
      set:
        spec.schedulingGates: [{ name: a }]
        spec.nodeName: a
      expect: [scheduling-gates at spec.schedulingGates]
    - name: a beta label
      set:
        spec.nodeSelector: { beta.kubernetes.io/os: linux }
      expect: ['deprecated-node-label at spec.nodeSelector["beta.kubernetes.io/os"]']
    - name: a PriorityClass
      object: priority
    - name: a reserved name
      object: priority
      set:
        metadata.name: system-high
      expect: [priority-class at metadata.name]
    - name: a new priority
      object: priority
      was: {}
      set:
        value: 5
      expect: [priority-class at value]
    - name: a RuntimeClass
      object: runtime
      set:
        overhead.podFixed.cpu: 100m
        scheduling: { nodeSelector: { sandbox: "true" }, tolerations: [{ key: sandbox, operator: Exists }] }
    - name: a handler with a dot
      object: runtime
      set:
        handler: io.runsc
      expect: [runtime-class at handler]
    - name: a node selector with a malformed key
      set:
        spec.nodeSelector: { a b: c }
      expect: ['node-selector at spec.nodeSelector["a b"]']
    - name: malformed node expressions
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          - {}
          - { key: a b, operator: Near }
          - { key: a, operator: Gt }
          - { key: a, operator: In, values: [a b] }
      expect:
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].operator
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[1].key
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[1].operator
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[2].values
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[3].values[0]
    - name: node fields with no key or operator
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields: [{}]
      expect:
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0].key
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0].operator
    - name: malformed node fields
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields:
          - { key: spec.unschedulable, operator: Gt, values: [a] }
          - { key: metadata.name, operator: In, values: [a, a b] }
      expect:
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0].key
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[0].operator
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[1].values
        - node-affinity at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchFields[1].values[1]
    - name: preferences with no weight and a negative one
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution:
          - { preference: {} }
          - { weight: -1, preference: {} }
      expect:
        - affinity-weight at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].weight
        - affinity-weight at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[1].weight
    - name: a malformed Pod affinity term
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]:
          labelSelector: {}
          topologyKey: a b
          matchLabelKeys: [a b]
          mismatchLabelKeys: [b c]
      expect:
        - match-label-keys at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].matchLabelKeys[0]
        - pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].mismatchLabelKeys[0]
        - pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
    - name: Pod affinity in a malformed namespace
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]:
          labelSelector: {}
          topologyKey: zone
          namespaces: [a.b]
      expect:
        - pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].namespaces[0]
    - name: one key to match and to mismatch
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]:
          labelSelector: {}
          topologyKey: zone
          matchLabelKeys: [app]
          mismatchLabelKeys: [app]
      expect:
        - pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].mismatchLabelKeys[0]
    - name: label keys with no selector
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]:
          topologyKey: zone
          matchLabelKeys: [app]
      expect:
        - match-label-keys at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector
        - no-label-selector at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector
    - name: spread constraints with missing and malformed parts
      set:
        spec.topologySpreadConstraints[0]:
          labelSelector: {}
          maxSkew: -1
          nodeAffinityPolicy: Obey
          nodeTaintsPolicy: Obey
        spec.topologySpreadConstraints[1]:
          labelSelector: {}
          maxSkew: 1
          topologyKey: zone
          whenUnsatisfiable: Wait
          minDomains: 0
      expect:
        - topology-spread at spec.topologySpreadConstraints[0].topologyKey
        - topology-spread at spec.topologySpreadConstraints[0].whenUnsatisfiable
        - topology-spread at spec.topologySpreadConstraints[0].maxSkew
        - topology-spread at spec.topologySpreadConstraints[0].nodeAffinityPolicy
        - topology-spread at spec.topologySpreadConstraints[0].nodeTaintsPolicy
        - topology-spread at spec.topologySpreadConstraints[1].minDomains
        - topology-spread at spec.topologySpreadConstraints[1].whenUnsatisfiable
    - name: minDomains for a preference
      set:
        spec.topologySpreadConstraints:
          - { labelSelector: {}, maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, minDomains: 2 }
      expect: ["topology-spread at spec.topologySpreadConstraints[0].minDomains"]
    - name: one spread constraint twice
      set:
        spec.topologySpreadConstraints:
          - { labelSelector: {}, maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }
      repeat:
        spec.topologySpreadConstraints: 2
      expect: ["topology-spread at spec.topologySpreadConstraints[1].topologyKey"]
    - name: malformed tolerations
      set:
        spec.tolerations:
          - { key: a b, effect: Evict }
          - { key: a, operator: In }
          - { value: a }
          - { key: a, tolerationSeconds: 5 }
      expect:
        - toleration at spec.tolerations[0].effect
        - toleration at spec.tolerations[0].key
        - toleration at spec.tolerations[1].operator
        - toleration at spec.tolerations[2].operator
        - toleration at spec.tolerations[3].effect
    - name: a toleration with a malformed value
      set:
        spec.tolerations: [{ key: a, value: a b }]
      expect: ["toleration at spec.tolerations[0].value"]
    - name: gates with missing, malformed and repeated names
      set:
        spec.schedulingGates: [{}, { name: a b }, { name: a }, { name: a }]
      expect:
        - scheduling-gates at spec.schedulingGates[0].name
        - scheduling-gates at spec.schedulingGates[1].name
        - scheduling-gates at spec.schedulingGates[3].name
    - name: a priority above a billion, with an unknown policy
      object: priority
      set:
        value: 1000000001
        preemptionPolicy: Always
      expect: [priority-class at preemptionPolicy, priority-class at value]
    - name: another preemption policy
      object: priority
      was: {}
      set:
        preemptionPolicy: Never
      expect: [priority-class at preemptionPolicy]
    - name: no handler, and one toleration twice
      object: runtime
      set:
        handler: null
        scheduling.tolerations: [{ key: a }, { key: a }]
      expect:
        - runtime-class at handler
        - runtime-class at scheduling.tolerations[1]
    - name: another handler
      object: runtime
      was: {}
      set:
        handler: kata
      expect: [runtime-class at handler]
