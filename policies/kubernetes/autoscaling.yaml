apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: autoscaler
      reason: The autoscaler keeps the replicas of one object within a range.
      each: HorizontalPodAutoscalerSpec
      checks:
        - when: "self.minReplicas != 0 || !self.?metrics.orValue([]).exists(each, each.type in ['Object', 'External'])"
          fields:
            minReplicas: { min: 1 }
        - fields:
            maxReplicas: { required: true, min: 1 }
        - require: self.maxReplicas < 1 || self.maxReplicas >= self.minReplicas
          at: maxReplicas
          message: maxReplicas is less than minReplicas.
          fix: Raise it to ${self.minReplicas} or more.
        - each: scaleTargetRef
          kubernetes: ">=1.34"
          when: self != oldSelf && self.kind != 'ReplicationController'
          require: self.?apiVersion.orValue('').matches('^[^/]+/[^/]*$')
          at: apiVersion
          message: The apiVersion of the target must name its group.
          fix: Write it as the target does, such as apps/v1.

    - name: scale-to-zero
      reason: An API server with its default feature gates refuses a minimum of 0, whatever the metrics.
      action: warn
      each: HorizontalPodAutoscalerSpec
      when: self.?metrics.orValue([]).exists(each, each.type in ['Object', 'External'])
      require: self.minReplicas != 0
      at: minReplicas
      message: A minimum of 0 needs the feature gate HPAScaleToZero.
      fix: Turn the gate on in the API server and the controller manager, or use 1.

    - name: autoscaler-reference
      reason: The kind and the name become parts of a URL.
      each: CrossVersionObjectReference
      checks:
        - fields:
            kind, name: { required: true, format: path-segment }
        - kubernetes: ">=1.34"
          fields:
            apiVersion: { pattern: "^[^/]*(/[^/]*)?$" }

    - name: cpu-target
      reason: The autoscaler divides by its target.
      each: autoscaling/v1/HorizontalPodAutoscalerSpec
      fields:
        targetCPUUtilizationPercentage: { min: 1 }

    - name: metric
      reason: The type of a metric says which of its fields is read.
      each: MetricSpec
      variables:
        field: self.type.substring(0, 1).lowerAscii() + self.type.substring(1)
      checks:
        - fields:
            .: { atMostOne: [resource, containerResource, pods, object, external] }
            type: { required: true, enum: [Resource, ContainerResource, Pods, Object, External] }
            resource.name: { required: true }
            containerResource.name: { required: true, format: container-resource }
            containerResource.container: { required: true, format: dns-label }
            pods.metric.name, object.metric.name, external.metric.name: { required: true, format: path-segment }
            resource.target, containerResource.target: { exactlyOne: [averageUtilization, averageValue] }
            pods.target.averageValue: { required: true }
            object.target: { atLeastOne: [value, averageValue] }
            external.target: { exactlyOne: [value, averageValue] }
        - when: self.type in ['Resource', 'ContainerResource', 'Pods', 'Object', 'External']
          require: variables.field in dyn(self)
          message: A metric of the type ${self.type} needs the field ${variables.field}.
          fix: Add ${variables.field}, or correct the type.

    - name: metric-target
      reason: The autoscaler divides by its target.
      each: MetricTarget
      checks:
        - fields:
            type: { required: true, enum: [Utilization, Value, AverageValue] }
            averageUtilization: { min: 1 }
        - each: [value, averageValue]
          require: sign(quantity(self)) > 0
          message: ${key} must be more than zero.
          fix: Raise it.

    - name: scaling-behavior
      reason: The autoscaler remembers at most an hour.
      each: HPAScalingRules
      fields:
        stabilizationWindowSeconds: { min: 0, max: 3600 }
        selectPolicy: { enum: [Max, Min, Disabled] }
        tolerance: { min: 0 }
        policies: { required: true }
        policies[].type: { required: true, enum: [Pods, Percent] }
        policies[].value: { required: true, min: 1 }
        policies[].periodSeconds: { required: true, min: 1, max: 1800 }
