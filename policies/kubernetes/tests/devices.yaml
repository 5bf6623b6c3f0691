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
      expect: [device-class]
    - name: a selector with nothing in it
      object: class
      set:
        spec.selectors: [{}]
      expect: [device-selector]
    - name: a misspelt field of a device
      object: class
      set:
        spec.selectors[0].cel.expression: device.drivr == 'a'
      expect: [expression]
    - name: parameters in a string
      object: class
      set:
        spec.config[0].opaque.parameters: none
      expect: [device-configuration]
    - name: a constraint on no request
      set:
        spec.devices.constraints[0].requests: [cpu]
      expect: [device-claim]
    - name: all devices, and two
      set:
        spec.devices.requests[0].exactly: { deviceClassName: gpu, allocationMode: All, count: 2 }
      expect: [device-request]
    - name: a toleration
      kubernetes: "1.36"
      set:
        spec.devices.requests[0].exactly.tolerations: [{ key: hot, operator: Exists }]
    - name: a toleration with an unknown operator
      kubernetes: "1.36"
      set:
        spec.devices.requests[0].exactly.tolerations: [{ operator: Has }]
      expect: [device-toleration]
    - name: admin access
      facts: [namespace]
      set:
        spec.devices.requests[0].exactly.adminAccess: true
      expect: [device-admin-access]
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
      expect: [device-claim-update]
    - name: a slice on no node
      object: slice
      set:
        spec.nodeName: null
      expect: [resource-slice]
    - name: with its gate off, distinctAttribute is not read beside matchAttribute
      set:
        spec.devices.constraints: [{ matchAttribute: example.com/model, distinctAttribute: "--" }]
      expect: [feature-gate]
    - { name: a claim that is applied again, was: {} }
    - { name: the server sets the generation of a slice, object: slice, set: { metadata.generation: -1 } }
