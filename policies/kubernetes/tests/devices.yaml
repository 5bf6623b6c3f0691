apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    claim:
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: { name: gpu }
      spec:
        devices:
          requests: [{ name: gpu, exactly: { deviceClassName: gpu } }]
          constraints: [{ requests: [gpu], matchAttribute: gpu.example.com/model }]
    template:
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaimTemplate
      metadata: { name: gpu }
      spec:
        spec:
          devices:
            requests: [{ name: gpu, firstAvailable: [{ name: large, deviceClassName: gpu }] }]
    class:
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: { name: gpu }
      spec:
        selectors: [{ cel: { expression: "device.driver == 'gpu.example.com'" } }]
        config: [{ opaque: { driver: gpu.example.com, parameters: { sharing: none } } }]
    slice:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: { name: a }
      spec:
        driver: gpu.example.com
        nodeName: a
        pool: { name: a, resourceSliceCount: 1 }
        devices: [{ name: gpu-0, attributes: { model: { string: large } } }]
    namespace: { apiVersion: v1, kind: Namespace, metadata: { name: default } }
  cases:
    - name: a claim
    - name: a template
      object: template
    - name: a class
      object: class
    - name: a slice
      object: slice
    - name: configuration with nothing in it
      object: class
      set:
        spec.config: [{}]
      expect: ["device-class at spec.config[0].opaque"]
    - name: a selector with nothing in it
      object: class
      set:
        spec.selectors: [{}]
      expect: ["device-selector at spec.selectors[0].cel"]
    - name: a misspelt field of a device
      object: class
      set:
        spec.selectors[0].cel.expression: device.drivr == 'a'
      expect: ["expression at spec.selectors[0].cel.expression"]
    - name: a field of a device whose gate is off
      object: class
      set:
        spec.selectors[0].cel.expression: device.allowMultipleAllocations
      expect: ["expression at spec.selectors[0].cel.expression"]
    - name: that field once its gate is on
      object: class
      kubernetes: "1.36"
      set:
        spec.selectors[0].cel.expression: device.allowMultipleAllocations
    - name: parameters in a string
      object: class
      set:
        spec.config[0].opaque.parameters: none
      expect: ["device-configuration at spec.config[0].opaque.parameters"]
    - name: a constraint on no request
      set:
        spec.devices.constraints[0].requests: [cpu]
      expect: ["device-claim at spec.devices.constraints[0].requests[0]"]
    - name: all devices, and two
      set:
        spec.devices.requests[0].exactly: { deviceClassName: gpu, allocationMode: All, count: 2 }
      expect: ["device-request at spec.devices.requests[0].exactly.count"]
    - name: a toleration
      kubernetes: "1.36"
      set:
        spec.devices.requests[0].exactly.tolerations: [{ key: hot, operator: Exists }]
    - name: a toleration with an unknown operator
      kubernetes: "1.36"
      set:
        spec.devices.requests[0].exactly.tolerations: [{ operator: Has }]
      expect: ["device-toleration at spec.devices.requests[0].exactly.tolerations[0].operator"]
    - name: admin access
      facts: [namespace]
      set:
        spec.devices.requests[0].exactly.adminAccess: true
      expect: ["device-admin-access at spec.devices.requests[0].exactly.adminAccess"]
    - name: admin access where it is allowed
      facts:
        [
          {
            apiVersion: v1,
            kind: Namespace,
            metadata: { name: default, labels: { resource.kubernetes.io/admin-access: "true" } },
          },
        ]
      set:
        spec.devices.requests[0].exactly.adminAccess: true
    - name: another class
      was: {}
      set:
        spec.devices.requests[0].exactly.deviceClassName: tpu
      expect: ["device-claim-update at spec.devices.requests[0].exactly.deviceClassName"]
    - name: a slice on no node
      object: slice
      set:
        spec.nodeName: null
      expect: [resource-slice at spec]
    - name: with its gate off, distinctAttribute is not read beside matchAttribute
      set:
        spec.devices.constraints: [{ matchAttribute: example.com/model, distinctAttribute: "--" }]
      expect: ["feature-gate at spec.devices.constraints[0].distinctAttribute"]
    - { name: a claim that is applied again, was: {} }
    - { name: the server sets the generation of a slice, object: slice, set: { metadata.generation: -1 } }
    - name: a class with 33 selectors and 33 configurations
      object: class
      repeat:
        spec.selectors: 33
        spec.config: 33
      expect: [device-class at spec.config, device-class at spec.selectors]
    - name: an extended resource with no domain
      kubernetes: "1.36"
      object: class
      set:
        spec.extendedResourceName: gpu
      expect: [device-class at spec.extendedResourceName]
    - name: a selector above 10 KiB
      object: class
      set:
        spec.selectors[0].cel.expression: true //
      repeat:
        spec.selectors[0].cel.expression: 1463
      expect: ["device-selector at spec.selectors[0].cel.expression"]
    - name: configurations with no driver and a malformed one
      object: class
      set:
        spec.config: [{ opaque: { parameters: {} } }, { opaque: { driver: a b, parameters: {} } }]
      expect:
        - device-configuration at spec.config[0].opaque.driver
        - device-configuration at spec.config[1].opaque.driver
    - name: requests with missing, malformed and repeated names
      set:
        spec.devices.requests[1]: { name: gpu, exactly: { deviceClassName: gpu } }
        spec.devices.requests[2]: { exactly: { deviceClassName: gpu } }
        spec.devices.requests[3]: { name: a b }
      expect:
        - device-claim at spec.devices.requests[1].name
        - device-claim at spec.devices.requests[2].name
        - device-claim at spec.devices.requests[3]
        - device-claim at spec.devices.requests[3].name
    - name: alternatives with missing, malformed and repeated names
      set:
        spec.devices.requests[1]: { name: any, firstAvailable: [{}, { name: a b, deviceClassName: a b }] }
        spec.devices.requests[2]:
          name: twice
          firstAvailable: [{ name: a, deviceClassName: gpu }, { name: a, deviceClassName: gpu }]
      expect:
        - device-claim at spec.devices.requests[1].firstAvailable[0].name
        - device-request at spec.devices.requests[1].firstAvailable[0].deviceClassName
        - device-request at spec.devices.requests[1].firstAvailable[1].deviceClassName
        - device-claim at spec.devices.requests[1].firstAvailable[1].name
        - device-claim at spec.devices.requests[2].firstAvailable[1].name
    - name: an unknown allocation mode, and a negative count
      set:
        spec.devices.requests[0].exactly.allocationMode: Some
        spec.devices.requests[1]: { name: more, exactly: { deviceClassName: gpu, count: -1 } }
      expect:
        - device-request at spec.devices.requests[0].exactly.allocationMode
        - device-request at spec.devices.requests[1].exactly.count
    - name: constraints and configurations that are empty or repeat a request
      set:
        spec.devices.constraints: [{}, { requests: [gpu, gpu], matchAttribute: model }]
        spec.devices.config: [{ requests: [gpu, gpu] }]
      expect:
        - device-claim at spec.devices.config[0].opaque
        - device-claim at spec.devices.config[0].requests[1]
        - device-claim at spec.devices.constraints[0]
        - device-claim at spec.devices.constraints[1].matchAttribute
        - device-claim at spec.devices.constraints[1].requests[1]
    - name: 33 requests, all in one constraint and one configuration
      set:
        spec.devices.requests[0].name: r$i
        spec.devices.constraints[0].requests: [r$i]
        spec.devices.config: [{ requests: [r$i], opaque: { driver: a, parameters: {} } }]
      repeat:
        spec.devices.requests: 33
        spec.devices.constraints[0].requests: 33
        spec.devices.config[0].requests: 33
      expect:
        - device-claim at spec.devices.config[0].requests
        - device-claim at spec.devices.constraints[0].requests
        - device-claim at spec.devices.requests
    - name: too many constraints, configurations, selectors and alternatives
      set:
        spec.devices.config: [{ opaque: { driver: a, parameters: {} } }]
        spec.devices.requests[0].exactly.selectors: [{ cel: { expression: "true" } }]
        spec.devices.requests[1]: { name: any, firstAvailable: [{ name: a$i, deviceClassName: gpu }] }
      repeat:
        spec.devices.constraints: 33
        spec.devices.config: 33
        spec.devices.requests[0].exactly.selectors: 33
        spec.devices.requests[1].firstAvailable: 9
      expect:
        - device-claim at spec.devices.config
        - device-claim at spec.devices.constraints
        - device-request at spec.devices.requests[0].exactly.selectors
        - device-claim at spec.devices.requests[1].firstAvailable
    - name: malformed tolerations
      kubernetes: "1.36"
      set:
        spec.devices.requests[0].exactly.tolerations:
          - { key: a b, value: a b, effect: Evict }
          - { operator: Exists, value: a }
      expect:
        - device-toleration at spec.devices.requests[0].exactly.tolerations[0].effect
        - device-toleration at spec.devices.requests[0].exactly.tolerations[0].key
        - device-toleration at spec.devices.requests[0].exactly.tolerations[0].value
        - device-toleration at spec.devices.requests[0].exactly.tolerations[1].value
    - name: a slice with no driver, count or device name
      object: slice
      set:
        spec.driver: null
        spec.pool: { name: a, generation: -1 }
        spec.devices[0].name: null
      expect:
        - resource-slice at spec.driver
        - resource-slice at spec.devices[0].name
        - resource-slice at spec.pool.resourceSliceCount
        - resource-slice at spec.pool.generation
    - name: a slice with malformed names
      object: slice
      set:
        spec.driver: a b
        spec.nodeName: a b
        spec.pool: { name: a b, resourceSliceCount: -1 }
        spec.devices: [{ name: a b }, { name: a }, { name: a }]
      expect:
        - resource-slice at spec.devices[0].name
        - resource-slice at spec.devices[2].name
        - resource-slice at spec.driver
        - resource-slice at spec.nodeName
        - resource-slice at spec.pool.name
        - resource-slice at spec.pool.resourceSliceCount
    - name: attributes that are empty, malformed or long
      object: slice
      set:
        spec.devices[0].attributes: { empty: {}, a-b: { int: 1 }, short: { version: "1.0" }, text: { string: a } }
        spec.devices[0].attributes.long.version: 1.0.0-aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
      repeat:
        spec.devices[0].attributes.text.string: 65
      expect:
        - resource-slice at spec.devices[0].attributes.a-b
        - resource-slice at spec.devices[0].attributes.empty
        - resource-slice at spec.devices[0].attributes.long.version
        - resource-slice at spec.devices[0].attributes.short.version
        - resource-slice at spec.devices[0].attributes.text.string
    - name: a long pool name, and 129 devices
      object: slice
      set:
        spec.pool.name: a
        spec.devices[0].name: gpu-$i
      repeat:
        spec.pool.name: 254
        spec.devices: 129
      expect:
        - resource-slice at spec.devices
        - resource-slice at spec.pool.name
        - resource-slice at spec.pool.name
    - name: allNodes that is false
      object: slice
      set:
        spec.nodeName: null
        spec.allNodes: false
      expect: [resource-slice at spec.allNodes]
    - name: two terms for the nodes of a slice
      object: slice
      set:
        spec.nodeName: null
        spec.nodeSelector.nodeSelectorTerms: [{ matchExpressions: [{ key: a, operator: Exists }] }]
      repeat:
        spec.nodeSelector.nodeSelectorTerms: 2
      expect: [resource-slice at spec.nodeSelector.nodeSelectorTerms]
    - name: a slice that moves
      object: slice
      was: {}
      set:
        spec.driver: tpu.example.com
        spec.nodeName: b
        spec.pool.name: b
      expect:
        - resource-slice at spec.driver
        - resource-slice at spec.nodeName
        - resource-slice at spec.pool.name
