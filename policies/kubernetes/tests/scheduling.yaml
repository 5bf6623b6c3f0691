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
      expect: [node-selector]
    - name: Gt with two values
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: cores, operator: Gt, values: ["4", "8"] }] }]
      expect: [node-affinity]
    - name: no terms
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: []
      expect: [node-selector-terms]
    - name: a preference with a space
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution:
          [{ weight: 1, preference: { matchExpressions: [{ key: a, operator: In, values: [a b] }] } }]
      expect: [preferred-node-value]
    - name: a weight past 100
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 200, preference: {} }]
      expect: [affinity-weight]
    - name: no topology key
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: {} }]
      expect: [pod-affinity]
    - name: a key that the selector has too
      set:
        metadata.labels: { app: web }
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: zone, labelSelector: { matchLabels: { app: web } }, matchLabelKeys: [app] }]
      expect: [match-label-keys]
    - name: no skew
      set:
        spec.topologySpreadConstraints: [{ topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {} }]
      expect: [topology-spread]
    - name: no selector
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: zone }]
      expect: [no-label-selector]
    - name: Exists with a value
      set:
        spec.tolerations: [{ key: a, operator: Exists, value: b }]
      expect: [toleration]
    - name: a gate and a node
      set:
        spec.schedulingGates: [{ name: a }]
        spec.nodeName: a
      expect: [scheduling-gates]
    - name: a beta label
      set:
        spec.nodeSelector: { beta.kubernetes.io/os: linux }
      expect: [deprecated-node-label]
    - name: a PriorityClass
      object: priority
    - name: a reserved name
      object: priority
      set:
        metadata.name: system-high
      expect: [priority-class]
    - name: a new priority
      object: priority
      was: {}
      set:
        value: 5
      expect: [priority-class]
    - name: a RuntimeClass
      object: runtime
      set:
        overhead.podFixed.cpu: 100m
        scheduling: { nodeSelector: { sandbox: "true" }, tolerations: [{ key: sandbox, operator: Exists }] }
    - name: a handler with a dot
      object: runtime
      set:
        handler: io.runsc
      expect: [runtime-class]
