apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: device-class
      reason: The scheduler evaluates every selector for every device.
      each: DeviceClassSpec
      fields:
        selectors, config: { maxSize: 32 }
        config[].opaque: { required: true }
        extendedResourceName: { format: extended-resource }

    - name: device-selector
      reason: CEL is the only kind of selector.
      each: DeviceSelector
      fields:
        cel: { required: true }
        cel.expression: { maxSize: 10240 }

    - name: device-configuration
      reason: The parameters go to one driver, unread.
      each: OpaqueDeviceConfiguration
      checks:
        - fields:
            driver: { required: true, format: driver-name }
        - require: has(self.parameters) && type(self.parameters) == map
          at: parameters
          message: parameters must be a mapping.
          fix: Write the driver's configuration object here.
        - each: parameters
          when: self != oldSelf
          require: jsonSize(self) <= 10240
          message: The parameters are ${jsonSize(self)} bytes of JSON, and the most is 10240.
          fix: Keep large settings in a ConfigMap that the driver reads.

    - name: device-claim
      reason: Constraints and configuration refer to requests by name.
      each: resource.k8s.io/v1/DeviceClaim
      variables:
        names: >-
          self.?requests.orValue([]).map(request,
            [request.name] + request.?firstAvailable.orValue([]).map(option, request.name + '/' + option.name)).flatten()
      checks:
        - fields:
            requests: { maxSize: 32, unique: name }
            requests[]: { exactlyOne: [exactly, firstAvailable] }
            requests[].firstAvailable: { maxSize: 8, unique: name }
            requests[].name, requests[].firstAvailable[].name: { required: true, format: dns-label }
            constraints, config: { maxSize: 32 }
            constraints[]: { atLeastOne: [matchAttribute, distinctAttribute] }
            constraints[].requests, config[].requests: { maxSize: 32, unique: true }
            config[].opaque: { required: true }
        - each: ["constraints[].matchAttribute", "constraints[].distinctAttribute"]
          when: key == 'matchAttribute' || !has(enclosing.DeviceConstraint.matchAttribute)
          variables:
            parts: self.split('/')
            hasDomain: variables.parts.size() == 2 && variables.parts[0].hasFormat('driver-name')
            name: variables.parts.last().value()
          # The server does not look into a name with several slashes.
          require: variables.parts.size() > 2 || variables.hasDomain && variables.name.hasFormat('identifier') && variables.name.size() <= 32
          message: ${quote(self)} is not the full name of an attribute.
          fix: Write a domain and an identifier, as in gpu.example.com/model.
        - each: ["constraints[].requests[]", "config[].requests[]"]
          require: self in variables.names
          message: The claim has no request named ${quote(self)}.
          fix: Correct the name.

    - name: device-request
      reason: A request asks for a number of devices of one class, or for all of them.
      each: [ExactDeviceRequest, DeviceSubRequest]
      checks:
        - fields:
            deviceClassName: { required: true, format: dns-subdomain }
            allocationMode: { enum: [ExactCount, All] }
            count: { min: 1 }
            selectors: { maxSize: 32 }
        - when: self.allocationMode == 'All'
          fields:
            count: { forbidden: true }

    - name: device-toleration
      reason: A toleration is compared with the key, the value and the effect of a taint.
      each: DeviceToleration
      checks:
        - fields:
            key: { format: qualified-name }
            operator: { enum: [Equal, Exists] }
            value: { format: label-value }
            effect: { enum: [NoSchedule, NoExecute, None] }
        - each: effect
          kubernetes: <1.35
          require: self != 'None'
          message: The effect None needs Kubernetes 1.35.
          fix: Remove effect.
        - when: self.operator == 'Exists'
          fields:
            value: { forbidden: true }

    - name: device-admin-access
      reason: Admin access reaches devices that other claims are using.
      each: ExactDeviceRequest.adminAccess
      when: self && self != oldSelf
      require: namespaceObject.metadata.?labels[?'resource.kubernetes.io/admin-access'] == optional.of('true')
      message: The namespace does not allow admin access to devices.
      fix: Label the Namespace with resource.kubernetes.io/admin-access=true.

    - name: device-claim-update
      reason: Devices may already be allocated for it.
      each: [resource.k8s.io/ResourceClaim, ResourceClaimTemplate]
      operations: [UPDATE]
      fields:
        spec: { immutable: true }
