apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: hard-anti-affinity }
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
    - name: the hostname key
      set:
        spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: kubernetes.io/hostname }]
    - name: a zone
      set:
        spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: topology.kubernetes.io/zone }]
      expect:
        - topology-key at spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
    - name: a zone in a template
      object: deployment
      set:
        spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: zone }]
      expect:
        - topology-key at spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
    - name: a zone in a Rollout
      object: deployment
      set:
        apiVersion: argoproj.io/v1alpha1
        kind: Rollout
        spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution:
          [{ topologyKey: zone }]
      expect:
        - topology-key at spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
    - name: affinity may use any key
      set:
        spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: zone }]
    - name: a preferred term may use any key
      set:
        spec.affinity.podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution:
          [{ weight: 1, podAffinityTerm: { topologyKey: zone } }]
