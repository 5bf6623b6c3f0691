apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: affinity }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec: { containers: [{ name: web, image: "nginx:1.27" }] }
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: "nginx:1.27" }] }
  cases:
    - name: Gt with a number
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: cores, operator: Gt, values: ["03"] }] }]
    - name: Gt with a fraction
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: cores, operator: Gt, values: ["3.5"] }] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
    - name: Lt above 63 bits
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: cores, operator: Lt, values: ["9223372036854775808"] }] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
    - name: a value that no label can have
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{ matchExpressions: [{ key: zone, operator: In, values: ["-1"] }] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].values[0]
    - name: an empty term
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms: [{}]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]
    - name: an empty term beside a good one
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          [{}, { matchFields: [{ key: metadata.name, operator: In, values: [a] }] }]
      expect:
        - unusable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]
    - name: two values for one label
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: zone, operator: In, values: [a] }, { key: zone, operator: In, values: [b] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions
    - name: a range with no number in it
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: gpus, operator: Gt, values: ["3"] }, { key: gpus, operator: Lt, values: ["4"] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions
    - name: a range with one number in it
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: gpus, operator: Gt, values: ["3"] }, { key: gpus, operator: Lt, values: ["5"] }]
    - name: a label that must be there and not
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: gpu, operator: Exists }, { key: gpu, operator: DoesNotExist }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions
    - name: a term against the nodeSelector
      set:
        spec.nodeSelector.zone: a
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          [{ key: zone, operator: NotIn, values: [a] }]
      expect:
        - no-usable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions
    - name: a preference for a number
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]:
          { weight: 1, preference: { matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }] } }
    - name: a preference for a quantity
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]:
          { weight: 1, preference: { matchExpressions: [{ key: ram, operator: Gt, values: [4Gi] }] } }
      expect:
        - unusable-preference at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.matchExpressions[0].values[0]
    - name: a preference that nothing meets
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.matchExpressions:
          [{ key: a, operator: In, values: [b] }, { key: a, operator: DoesNotExist }]
      expect:
        - impossible-preference at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference
    - name: In in a spread constraint
      kubernetes: "1.25"
      set:
        spec.topologySpreadConstraints[0].labelSelector.matchExpressions: [{ key: a, operator: In, values: [b] }]
    - name: Gt in a spread constraint
      kubernetes: "1.25"
      set:
        spec.topologySpreadConstraints[0].labelSelector.matchExpressions: [{ key: a, operator: Gt, values: ["1"] }]
      expect:
        - label-selector-operator at spec.topologySpreadConstraints[0].labelSelector.matchExpressions[0].operator
    - name: Gt in the pod affinity of a StatefulSet
      object: deployment
      kubernetes: "1.33"
      set:
        kind: StatefulSet
        spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions:
          [{ key: a, operator: Gt, values: ["1"] }]
      expect:
        - label-selector-operator at spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions[0].operator
    - name: Gt in the pod affinity of a Knative Service
      object: deployment
      set:
        apiVersion: serving.knative.dev/v1
        kind: Service
        spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions:
          [{ key: a, operator: Gt, values: ["1"] }]
      expect:
        - label-selector-operator at spec.template.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector.matchExpressions[0].operator
    - name: affinity to Pods that can exist
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector:
          { matchLabels: { app: db } }
    - name: affinity to Pods that cannot exist
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector:
          { matchLabels: { app: db }, matchExpressions: [{ key: app, operator: In, values: [web] }] }
      expect:
        - impossible-pod-affinity at spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].labelSelector
    - name: terms that cannot match, beside a good one
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions:
          - { key: zone, operator: Exists }
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[1].matchExpressions:
          - { key: cores, operator: Gt, values: ["3.5"] }
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[2].matchExpressions:
          - { key: zone, operator: In, values: ["-1"] }
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[3].matchExpressions:
          - { key: zone, operator: Exists }
          - { key: zone, operator: DoesNotExist }
      expect:
        - unusable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[1].matchExpressions[0].values[0]
        - unusable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[2].matchExpressions[0].values[0]
        - unusable-term at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[3].matchExpressions
    - name: a preference for a value that no label can have
      set:
        spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]:
          weight: 1
          preference: { matchExpressions: [{ key: zone, operator: In, values: ["-1"] }] }
      expect:
        - unusable-preference at spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution[0].preference.matchExpressions[0].values[0]
