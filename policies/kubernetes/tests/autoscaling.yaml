apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    autoscaler:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec:
        scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
        maxReplicas: 5
  cases:
    - name: every kind of metric
      set:
        spec.behavior.scaleDown:
          { stabilizationWindowSeconds: 60, policies: [{ type: Pods, value: 1, periodSeconds: 60 }] }
        spec.metrics:
          [
            {
              type: ContainerResource,
              containerResource: { name: cpu, container: web, target: { type: Utilization, averageUtilization: 60 } },
            },
            { type: Pods, pods: { metric: { name: rps }, target: { type: AverageValue, averageValue: 10 } } },
            { type: External, external: { metric: { name: lag }, target: { type: Value, value: 5 } } },
            {
              type: Object,
              object:
                {
                  describedObject: { kind: Service, name: web },
                  metric: { name: rps },
                  target: { type: Value, value: 1k },
                },
            },
          ]
    - name: the first version
      set:
        apiVersion: autoscaling/v1
        spec.targetCPUUtilizationPercentage: 60
    - name: a minimum above the maximum
      set:
        spec.minReplicas: 6
      expect: [autoscaler]
    - name: a target with no group
      set:
        spec.scaleTargetRef.apiVersion: v1
      expect: [autoscaler]
    - name: a target with no group on 1.33
      kubernetes: "1.33"
      set:
        spec.scaleTargetRef.apiVersion: v1
    - name: a target with no name
      set:
        spec.scaleTargetRef.name: null
      expect: [autoscaler-reference]
    - name: a CPU target of zero
      set:
        apiVersion: autoscaling/v1
        spec.targetCPUUtilizationPercentage: 0
      expect: [cpu-target]
    - name: a type without its field
      set:
        spec.metrics: [{ type: Pods }]
      expect: [metric]
    - name: a value of zero
      set:
        spec.metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: 0 } } }]
      expect: [metric-target]
    - name: an empty list of policies
      set:
        spec.behavior.scaleUp.policies: []
      expect: [scaling-behavior]
