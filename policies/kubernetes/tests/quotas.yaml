apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    quota:
      apiVersion: v1
      kind: ResourceQuota
      metadata: { name: team }
      spec:
        hard: { requests.cpu: 4, limits.cpu: 8, pods: 20, count/deployments.apps: 5 }
        scopeSelector: { matchExpressions: [{ scopeName: PriorityClass, operator: In, values: [high] }] }
    limits:
      apiVersion: v1
      kind: LimitRange
      metadata: { name: team }
      spec:
        limits:
          - { type: Container, min: { cpu: 100m }, max: { cpu: 2 }, maxLimitRequestRatio: { cpu: 4 } }
          - { type: PersistentVolumeClaim, max: { storage: 10Gi } }
  cases:
    - name: a quota
    - name: a LimitRange
      object: limits
    - name: a count with no prefix
      set:
        spec: { hard: { deployments: 5 } }
      expect: [quota-resource at spec.hard.deployments]
    - name: CPU for Pods that ask for none
      set:
        spec.scopes: [BestEffort]
      expect: ["quota-scope at spec.scopes[0]"]
    - name: a default for Pods
      object: limits
      set:
        spec.limits: [{ type: Pod, default: { cpu: 1 } }]
      expect: ["limit-range at spec.limits[0].default"]
    - name: a default above the maximum
      object: limits
      set:
        spec.limits[0].default.cpu: 4
        spec.limits[0].defaultRequest.cpu: 1
      expect: ["limit-range-order at spec.limits[0].default.cpu"]
    - { name: a LimitRange needs no name, object: limits, set: { metadata.name: null } }
    - name: a negative amount, and a fraction of a Pod
      set:
        spec.hard: { cpu: -1, pods: 1500m }
      expect: [quota-resource at spec.hard.cpu, quota-resource at spec.hard.pods]
    - name: scopes that are empty, unknown or opposed
      set:
        spec: { scopes: ["", Idle, Terminating, NotTerminating] }
      expect:
        - quota-scope at spec.scopes
        - quota-scope at spec.scopes[0]
        - quota-scope at spec.scopes[1]
    - name: scope selectors that are opposed
      set:
        spec: {}
        spec.scopeSelector.matchExpressions:
          - { scopeName: BestEffort, operator: Exists }
          - { scopeName: NotBestEffort, operator: Exists }
      expect: [quota-scope at spec.scopeSelector.matchExpressions]
    - name: scope selectors with wrong operators
      set:
        spec.scopeSelector.matchExpressions:
          - { scopeName: PriorityClass }
          - { scopeName: PriorityClass, operator: Gt }
          - { scopeName: Terminating, operator: DoesNotExist }
      expect:
        - quota-scope at spec.scopeSelector.matchExpressions[0].operator
        - quota-scope at spec.scopeSelector.matchExpressions[1].operator
        - quota-scope at spec.scopeSelector.matchExpressions[2].operator
    - name: the scope VolumeAttributesClass on 1.32
      kubernetes: "1.32"
      set:
        spec: { scopes: [VolumeAttributesClass] }
      expect: ["quota-scope at spec.scopes[0]"]
    - name: a scope for a quota that exists
      was: {}
      set:
        spec.scopes: [Terminating]
      expect: [quota-scope at spec.scopes]
    - name: types that are repeated, unknown or incomplete
      object: limits
      set:
        spec.limits: [{ type: Container }, { type: Container }, { type: Node }, { type: PersistentVolumeClaim }]
      expect:
        - limit-range at spec.limits[1].type
        - limit-range at spec.limits[2].type
        - limit-range at spec.limits[3]
    - name: limits on a resource that does not exist
      object: limits
      set:
        spec.limits[0]: { type: Container, min: { gpu: 1 }, max: { gpu: 1 }, maxLimitRequestRatio: { gpu: 1 } }
        spec.limits[1].max.disk: 1Gi
      expect:
        - limit-range at spec.limits[0].default.gpu
        - limit-range at spec.limits[0].defaultRequest.gpu
        - limit-range at spec.limits[0].max.gpu
        - limit-range at spec.limits[0].maxLimitRequestRatio.gpu
        - limit-range at spec.limits[0].min.gpu
        - limit-range at spec.limits[1].max.disk
    - name: a default request for a Pod
      object: limits
      set:
        spec.limits: [{ type: Pod, defaultRequest: { cpu: 1 } }]
      expect: ["limit-range at spec.limits[0].defaultRequest"]
    - name: a minimum above the default request
      object: limits
      set:
        spec.limits: [{ type: Container, min: { cpu: 2 }, defaultRequest: { cpu: 1 } }]
      expect: ["limit-range-order at spec.limits[0].min.cpu"]
    - name: a default request above the default
      object: limits
      set:
        spec.limits: [{ type: Container, defaultRequest: { cpu: 2 }, default: { cpu: 1 } }]
      expect: ["limit-range-order at spec.limits[0].defaultRequest.cpu"]
    - name: a default above the maximum
      object: limits
      set:
        spec.limits: [{ type: Container, defaultRequest: { cpu: 1 }, default: { cpu: 2 }, max: { cpu: 1 } }]
      expect: ["limit-range-order at spec.limits[0].default.cpu"]
    - name: a default request for fewer devices than the limit
      object: limits
      set:
        spec.limits: [{ type: Container, defaultRequest: { example.com/gpu: 1 }, default: { example.com/gpu: 2 } }]
      expect: ['limit-range-order at spec.limits[0].defaultRequest["example.com/gpu"]']
    - name: a ratio that min and max rule out
      object: limits
      set:
        spec.limits[0].maxLimitRequestRatio.cpu: 21
      expect: ["limit-range-order at spec.limits[0].maxLimitRequestRatio.cpu"]
