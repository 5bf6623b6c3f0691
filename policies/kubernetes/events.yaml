apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: event
      reason: An event with an eventTime must say who did what, and why.
      each: core/Event
      checks:
        - when: has(self.eventTime)
          fields:
            reportingComponent: { required: true, format: qualified-name }
            reportingInstance, action, reason: { required: true, maxSize: 128 }
            message: { maxSize: 1024 }
        - variables:
            isBesideObject: has(self.eventTime) || self.involvedObject.namespace == self.metadata.namespace
            isInSystemNamespace: self.metadata.namespace == 'default' || has(self.eventTime) && self.metadata.namespace == 'kube-system'
          require: "has(self.involvedObject.namespace) ? variables.isBesideObject : variables.isInSystemNamespace"
          at: involvedObject.namespace
          message: An event is kept in the namespace of its object, or in default when that has none.
          fix: Make the two namespaces the same.

    - name: structured-event
      reason: An event says who did what, when and why. Only its series grows.
      each: events.k8s.io/Event
      checks:
        - fields:
            .: { immutableExcept: [metadata, series] }
            eventTime, series.lastObservedTime: { required: true }
            type: { required: true, enum: [Normal, Warning] }
            reportingController: { required: true, format: qualified-name }
            reportingInstance, action, reason: { required: true, maxSize: 128 }
            note: { maxSize: 1024 }
            series.count: { required: true, min: 2 }
            deprecatedCount, deprecatedFirstTimestamp, deprecatedLastTimestamp, deprecatedSource: { forbidden: true }
        - require: has(self.regarding.namespace) || self.metadata.namespace in ['default', 'kube-system']
          at: regarding.namespace
          message: An event about an object with no namespace is kept in default or kube-system.
          fix: Set regarding.namespace, or move the event.
