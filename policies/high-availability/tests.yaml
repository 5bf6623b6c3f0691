apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: high-availability }
spec:
  objects:
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        replicas: 3
        template:
          metadata: { labels: { app: web } }
          spec: { topologySpreadConstraints: [{ topologyKey: kubernetes.io/hostname }] }
    budget: &budget
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: { name: web }
      spec: { minAvailable: 2, selector: { matchLabels: { app: web } }, unhealthyPodEvictionPolicy: AlwaysAllow }
    wideBudget: { <<: *budget, metadata: { name: all }, spec: { selector: {} } }
    autoscaler:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec: { minReplicas: 2, scaleTargetRef: { kind: Deployment, name: web } }
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, ownerReferences: [{ kind: ReplicaSet, name: web }] }
  cases:
    - name: three replicas with a budget
      with: [budget]
    - name: one replica
      set:
        spec.replicas: 1
      expect: [replicas at spec.replicas]
    - name: replicas left to an autoscaler
      with: [autoscaler]
      set:
        spec.replicas: null
    - name: an autoscaler with a floor
      object: autoscaler
    - name: an autoscaler that goes down to one
      object: autoscaler
      set:
        spec.minReplicas: null
      expect: [autoscaler-floor at spec.minReplicas]
    - name: replicas that may share a node
      with: [budget]
      set:
        spec.template.spec.topologySpreadConstraints: null
      expect: [spread at spec.template.spec.topologySpreadConstraints]
    - name: all Pods stop at once
      with: [budget]
      set:
        spec.strategy.type: Recreate
      expect: [rolling-update at spec.strategy]
    - name: no budget selects the Pods
      with: [budget]
      set:
        spec.template.metadata.labels.app: api
      expect: [disruption-budget at spec.selector]
    - name: budgets are not known
      skipped: [disruption-budget]
    - name: two budgets
      with: [budget, wideBudget]
      set:
        spec.replicas: 3
      expect: [one-budget at spec.template.metadata.labels]
    - name: a budget with room
      object: budget
      with: [deployment]
    - name: a budget for all the replicas
      object: budget
      with: [deployment]
      set:
        spec.minAvailable: 3
      expect: [drainable at spec.minAvailable]
    - name: a budget of no disruptions
      object: budget
      set:
        spec.minAvailable: null
        spec.maxUnavailable: 0
      expect: [drainable at spec.maxUnavailable]
    - name: a budget that protects broken Pods
      object: budget
      set:
        spec.unhealthyPodEvictionPolicy: null
      expect: [evict-unhealthy at spec.unhealthyPodEvictionPolicy]
    - name: a Pod with an owner
      object: pod
    - name: a Pod with none
      object: pod
      set:
        metadata.ownerReferences: null
      expect: [bare-pod at kind]
    - name: a template for one node
      with: [budget]
      set:
        spec.template.spec.nodeName: worker-1
      expect: [pinned-node at spec.template.spec.nodeName]
    - name: no grace period
      with: [budget]
      set:
        spec.template.spec.terminationGracePeriodSeconds: 0
      expect: [graceful-stop at spec.template.spec.terminationGracePeriodSeconds]
    - name: a budget that keeps every Pod
      object: budget
      set:
        spec.minAvailable: 100%
      expect: [drainable at spec.minAvailable]
