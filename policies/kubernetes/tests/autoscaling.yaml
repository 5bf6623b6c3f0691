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
    - name: a minimum of zero, with a metric that needs no Pod
      set:
        spec.minReplicas: 0
        spec.metrics: [{ type: External, external: { metric: { name: lag }, target: { type: Value, value: 5 } } }]
      expect: [scale-to-zero at spec.minReplicas]
    - name: a minimum above the maximum
      set:
        spec.minReplicas: 6
      expect: [autoscaler at spec.maxReplicas]
    - name: a target with no group
      set:
        spec.scaleTargetRef.apiVersion: v1
      expect: [autoscaler at spec.scaleTargetRef.apiVersion]
    - name: a target with no group on 1.33
      kubernetes: "1.33"
      set:
        spec.scaleTargetRef.apiVersion: v1
    - name: a target with no name
      set:
        spec.scaleTargetRef.name: null
      expect: [autoscaler-reference at spec.scaleTargetRef.name]
    - name: a CPU target of zero
      set:
        apiVersion: autoscaling/v1
        spec.targetCPUUtilizationPercentage: 0
      expect: [cpu-target at spec.targetCPUUtilizationPercentage]
    - name: a type without its field
      set:
        spec.metrics: [{ type: Pods }]
      expect: ["metric at spec.metrics[0]"]
    - name: a value of zero
      set:
        spec.metrics: [{ type: Resource, resource: { name: cpu, target: { type: AverageValue, averageValue: 0 } } }]
      expect: ["metric-target at spec.metrics[0].resource.target.averageValue"]
    - name: an empty list of policies
      set:
        spec.behavior.scaleUp.policies: []
      expect: [scaling-behavior at spec.behavior.scaleUp.policies]
    - name: no maximum, and a target with no kind
      set:
        spec.minReplicas: 0
        spec.maxReplicas: null
        spec.scaleTargetRef.kind: null
      expect:
        - autoscaler at spec.maxReplicas
        - autoscaler at spec.minReplicas
        - autoscaler-reference at spec.scaleTargetRef.kind
    - name: a negative maximum, and a target with slashes
      set:
        spec.maxReplicas: -1
        spec.scaleTargetRef: { apiVersion: apps/v1, kind: a/b, name: a/b }
      expect:
        - autoscaler at spec.maxReplicas
        - autoscaler-reference at spec.scaleTargetRef.kind
        - autoscaler-reference at spec.scaleTargetRef.name
    - name: a described object whose apiVersion has two slashes
      set:
        spec.metrics[0]: { type: Object, object: { metric: { name: a }, target: { type: Value, value: 1 } } }
        spec.metrics[0].object.describedObject: { apiVersion: a/b/c, kind: Ingress, name: a }
      expect: ["autoscaler-reference at spec.metrics[0].object.describedObject.apiVersion"]
    - name: metrics with no type, and an unknown one
      set:
        spec.metrics: [{}, { type: Custom }]
      expect:
        - metric at spec.metrics[0].type
        - metric at spec.metrics[1].type
    - name: a metric with two sources
      set:
        spec.metrics[0]:
          type: Resource
          resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } }
        spec.metrics[0].pods: { metric: { name: a }, target: { type: AverageValue, averageValue: 1 } }
      expect: ["metric at spec.metrics[0]"]
    - name: metrics with no names and no amounts
      set:
        spec.metrics[0]: { type: Resource, resource: { target: { type: Utilization } } }
        spec.metrics[1]: { type: ContainerResource, containerResource: { target: { type: Utilization } } }
        spec.metrics[2]: { type: Pods, pods: { target: { type: AverageValue } } }
        spec.metrics[3]:
          type: Object
          object: { describedObject: { kind: Service, name: a }, target: { type: Value } }
        spec.metrics[4]: { type: External, external: { target: { type: Value } } }
      expect:
        - metric at spec.metrics[0].resource.name
        - metric at spec.metrics[0].resource.target
        - metric at spec.metrics[1].containerResource.name
        - metric at spec.metrics[1].containerResource.container
        - metric at spec.metrics[1].containerResource.target
        - metric at spec.metrics[2].pods.metric.name
        - metric at spec.metrics[2].pods.target.averageValue
        - metric at spec.metrics[3].object.metric.name
        - metric at spec.metrics[3].object.target
        - metric at spec.metrics[4].external.metric.name
        - metric at spec.metrics[4].external.target
    - name: metrics with malformed names and targets
      set:
        spec.metrics[0].type: ContainerResource
        spec.metrics[0].containerResource:
          name: a b
          container: a b
          target: { type: Utilization, averageUtilization: 0 }
        spec.metrics[1]: { type: Pods, pods: { metric: { name: a/b }, target: { averageValue: 1 } } }
        spec.metrics[2]: { type: Object, object: { metric: { name: a/b }, target: { type: Sum, value: 1 } } }
        spec.metrics[2].object.describedObject: { kind: Service, name: a }
        spec.metrics[3]: { type: External, external: { metric: { name: a/b }, target: { type: Value, value: 1 } } }
      expect:
        - metric at spec.metrics[0].containerResource.container
        - metric at spec.metrics[0].containerResource.name
        - metric-target at spec.metrics[0].containerResource.target.averageUtilization
        - metric at spec.metrics[1].pods.metric.name
        - metric-target at spec.metrics[1].pods.target.type
        - metric at spec.metrics[2].object.metric.name
        - metric-target at spec.metrics[2].object.target.type
        - metric at spec.metrics[3].external.metric.name
    - name: scaling rules out of range
      set:
        spec.behavior.scaleUp: { stabilizationWindowSeconds: -1, selectPolicy: Any, policies: [{}] }
        spec.behavior.scaleDown.stabilizationWindowSeconds: 3601
        spec.behavior.scaleDown.policies:
          - { type: Nodes, value: -1, periodSeconds: -1 }
          - { type: Pods, value: 1, periodSeconds: 1801 }
      expect:
        - scaling-behavior at spec.behavior.scaleDown.policies[0].periodSeconds
        - scaling-behavior at spec.behavior.scaleDown.policies[0].type
        - scaling-behavior at spec.behavior.scaleDown.policies[0].value
        - scaling-behavior at spec.behavior.scaleDown.policies[1].periodSeconds
        - scaling-behavior at spec.behavior.scaleDown.stabilizationWindowSeconds
        - scaling-behavior at spec.behavior.scaleUp.policies[0].type
        - scaling-behavior at spec.behavior.scaleUp.policies[0].value
        - scaling-behavior at spec.behavior.scaleUp.policies[0].periodSeconds
        - scaling-behavior at spec.behavior.scaleUp.selectPolicy
        - scaling-behavior at spec.behavior.scaleUp.stabilizationWindowSeconds
    - name: a negative tolerance
      kubernetes: "1.35"
      set:
        spec.behavior.scaleUp.tolerance: -1
      expect: [scaling-behavior at spec.behavior.scaleUp.tolerance]
