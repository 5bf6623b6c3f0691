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
      expect: [quota-resource]
    - name: CPU for Pods that ask for none
      set:
        spec.scopes: [BestEffort]
      expect: [quota-scope]
    - name: a default for Pods
      object: limits
      set:
        spec.limits: [{ type: Pod, default: { cpu: 1 } }]
      expect: [limit-range]
    - name: a default above the maximum
      object: limits
      set:
        spec.limits[0].default.cpu: 4
        spec.limits[0].defaultRequest.cpu: 1
      expect: [limit-range-order]
    - { name: a LimitRange needs no name, object: limits, set: { metadata.name: null } }
