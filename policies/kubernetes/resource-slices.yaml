apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: resource-slice
      reason: A slice is a part of one driver's pool, on one set of nodes.
      each: resource.k8s.io/v1/ResourceSliceSpec
      checks:
        - fields:
            .: { exactlyOne: [nodeName, nodeSelector, allNodes, perDeviceNodeSelection] }
            driver: { required: true, format: driver-name, immutable: true }
            nodeName: { format: dns-subdomain, immutable: true }
            allNodes, perDeviceNodeSelection: { enum: [true] }
            nodeSelector.nodeSelectorTerms: { maxSize: 1 }
            pool.name: { maxSize: 253, immutable: true }
            pool.generation: { min: 0 }
            pool.resourceSliceCount: { required: true, min: 1 }
            devices: { maxSize: 128, unique: name }
            devices[].name: { required: true, format: dns-label }
            devices[].attributes[]: { exactlyOne: [bool, int, string, version, bools, ints, strings, versions] }
            devices[].attributes[].string: { maxSize: 64 }
            devices[].attributes[].version: { maxSize: 64, format: semver }
        - each: pool.name
          require: self.split('/').all(part, part.hasFormat('dns-subdomain'))
          message: ${quote(self)} is not the name of a pool.
          fix: Write DNS names with slashes between them.
        - each: ["devices[].attributes[]", "devices[].capacity[]"]
          variables:
            parts: key.split('/')
            isDomainValid: variables.parts.size() == 1 || variables.parts[0].hasFormat('driver-name')
            name: variables.parts.last().value()
          require: variables.parts.size() > 2 || variables.isDomainValid && variables.name.hasFormat('identifier') && variables.name.size() <= 32
          message: ${quote(key)} is not the name of an attribute.
          fix: Write an identifier of at most 32 characters, with or without a domain before it.

    - name: slice-size
      reason: The largest slice must fit in etcd.
      each: resource.k8s.io/v1/ResourceSliceSpec
      checks:
        - each: devices[]
          variables:
            count: self.?attributes.orValue({}).size() + self.?capacity.orValue({}).size()
          require: variables.count <= 32
          message: The device has ${variables.count} attributes and capacities, and the most is 32.
          fix: Remove some.
        - each: devices
          when: self.exists(device, has(device.taints) || has(device.consumesCounters))
          require: self.size() <= 64
          message: With taints or counters, a slice can have at most 64 devices.
          fix: Move some to another slice of the pool.
        - fields:
            .: { atMostOne: [devices, sharedCounters] }
          fix: Move sharedCounters to another slice of the pool.

    - name: device-nodes
      reason: Either the slice or each of its devices says which nodes can reach it.
      each: resource.k8s.io/v1/Device
      variables:
        isPerDevice: enclosing.ResourceSliceSpec.?perDeviceNodeSelection.orValue(false)
      checks:
        - when: variables.isPerDevice
          fields:
            .: { exactlyOne: [nodeName, nodeSelector, allNodes] }
            nodeName: { format: dns-subdomain }
            allNodes: { enum: [true] }
        - when: "!variables.isPerDevice"
          fields:
            nodeName, nodeSelector, allNodes: { forbidden: true }
          message: The slice already chooses the nodes of all its devices.
          fix: Remove it, or give the slice perDeviceNodeSelection in place of its own choice.

    - name: device-taint
      reason: A toleration is compared with the key, the value and the effect of a taint.
      each: resource.k8s.io/v1/Device.taints
      fields:
        .: { maxSize: 16 }
        "[].key": { required: true, format: qualified-name }
        "[].value": { format: label-value }
        "[].effect": { required: true, enum: [NoSchedule, NoExecute, None] }

    - name: device-counters
      reason: The parts of one device draw on sets of counters that they share.
      each: resource.k8s.io/v1/ResourceSliceSpec
      fields:
        sharedCounters: { maxSize: 8, unique: name }
        devices[].consumesCounters: { maxSize: 2, unique: counterSet }
        sharedCounters[].name, devices[].consumesCounters[].counterSet: { required: true, format: dns-label }
        sharedCounters[].counters, devices[].consumesCounters[].counters:
          { required: true, maxSize: 32, keyFormat: dns-label }

    - name: device-binding
      reason: The scheduler waits until the device is ready, and must be able to tell when it never will be.
      each: resource.k8s.io/v1/Device
      when: has(self.bindingConditions) || has(self.bindingFailureConditions)
      checks:
        - fields:
            bindingConditions, bindingFailureConditions: { required: true, maxSize: 4, unique: true }
            bindingConditions[], bindingFailureConditions[]: { format: qualified-name }
        - each: bindingFailureConditions[]
          require: "!(self in enclosing.Device.?bindingConditions.orValue([]))"
          message: ${quote(self)} cannot mean both that the device is ready and that it has failed.
          fix: Keep it in one of the two lists.

    - name: request-policy
      reason: Claims that share a device each take an amount that its policy allows.
      each: resource.k8s.io/v1/CapacityRequestPolicy
      checks:
        - require: enclosing.Device.?allowMultipleAllocations.orValue(false)
          message: Only a device that claims can share has a requestPolicy.
          fix: Remove it, or set allowMultipleAllocations to true.
        - fields:
            .: { atMostOne: [validValues, validRange] }
            validValues: { maxSize: 10 }
            validRange.min: { required: true }
        - when: has(self.validValues) || has(self.validRange)
          fields:
            default: { required: true }
        - each: ["validValues[]", validRange.min, validRange.max]
          require: "!quantity(self).isGreaterThan(quantity(enclosing.DeviceCapacity.value))"
          message: ${self} is more than the capacity of ${enclosing.DeviceCapacity.value}.
          fix: Lower it.
        - each: validValues[]
          when: key > 0
          require: quantity(self).isGreaterThan(quantity(enclosing.CapacityRequestPolicy.validValues[key - 1]))
          message: Each value must be larger than the one before it.
          fix: Sort the values, and list each once.
        - when: has(self.validValues) && has(self.default)
          require: self.validValues.exists(value, quantity(value) == quantity(self.default))
          at: default
          message: The default is not among validValues.
          fix: Use one of them.

    - name: request-range
      reason: A request is rounded up to min plus a whole number of steps.
      each: resource.k8s.io/v1/CapacityRequestPolicy
      when: self.?validRange.?min.hasValue() && has(self.default)
      variables:
        min: quantity(self.validRange.min)
        default: quantity(self.default)
        max: quantity(self.validRange.?max.orValue(self.default))
        step: quantity(self.validRange.?step.orValue('0'))
      checks:
        - require: "!variables.default.isLessThan(variables.min) && !variables.default.isGreaterThan(variables.max)"
          at: default
          message: The default is outside validRange.
          fix: Keep min <= default <= max.
        - each: validRange.step
          require: sign(variables.step) != 0 && !variables.min.add(variables.step).isGreaterThan(quantity(enclosing.DeviceCapacity.value))
          message: The step is zero, or one step from min is more than the capacity.
          fix: Correct the step, or remove it.
        - each: [default, validRange.max]
          variables:
            aboveMin: quantity(self).sub(variables.min)
          when: sign(variables.step) > 0 && variables.step.isInteger() && variables.aboveMin.isInteger()
          require: variables.aboveMin.asInteger() % variables.step.asInteger() == 0
          message: ${self} is not a whole number of steps above min.
          fix: Correct it, or the step.
