apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.36"
  objects:
    slice:
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: { name: a }
      spec:
        driver: gpu.example.com
        nodeName: a
        pool: { name: a, resourceSliceCount: 1 }
        devices: [{ name: gpu-0, allowMultipleAllocations: true, capacity: { memory: { value: 8Gi } } }]
  cases:
    - name: a device that claims can share
    - name: 33 attributes and capacities
      kubernetes: "1.34"
      set:
        spec.devices:
          - name: gpu-0
            attributes: { model: { string: large } }
            capacity:
              {
                a0: &one { value: 1 },
                a1: *one,
                a2: *one,
                a3: *one,
                a4: *one,
                a5: *one,
                a6: *one,
                a7: *one,
                a8: *one,
                a9: *one,
                a10: *one,
                a11: *one,
                a12: *one,
                a13: *one,
                a14: *one,
                a15: *one,
                a16: *one,
                a17: *one,
                a18: *one,
                a19: *one,
                a20: *one,
                a21: *one,
                a22: *one,
                a23: *one,
                a24: *one,
                a25: *one,
                a26: *one,
                a27: *one,
                a28: *one,
                a29: *one,
                a30: *one,
                a31: *one,
              }
      expect: ["slice-size at spec.devices[0]"]
    - name: 65 devices, one with a taint
      set:
        spec.devices:
          [
            { name: tainted, taints: [{ key: hot, effect: NoSchedule }] },
            { name: d0 },
            { name: d1 },
            { name: d2 },
            { name: d3 },
            { name: d4 },
            { name: d5 },
            { name: d6 },
            { name: d7 },
            { name: d8 },
            { name: d9 },
            { name: d10 },
            { name: d11 },
            { name: d12 },
            { name: d13 },
            { name: d14 },
            { name: d15 },
            { name: d16 },
            { name: d17 },
            { name: d18 },
            { name: d19 },
            { name: d20 },
            { name: d21 },
            { name: d22 },
            { name: d23 },
            { name: d24 },
            { name: d25 },
            { name: d26 },
            { name: d27 },
            { name: d28 },
            { name: d29 },
            { name: d30 },
            { name: d31 },
            { name: d32 },
            { name: d33 },
            { name: d34 },
            { name: d35 },
            { name: d36 },
            { name: d37 },
            { name: d38 },
            { name: d39 },
            { name: d40 },
            { name: d41 },
            { name: d42 },
            { name: d43 },
            { name: d44 },
            { name: d45 },
            { name: d46 },
            { name: d47 },
            { name: d48 },
            { name: d49 },
            { name: d50 },
            { name: d51 },
            { name: d52 },
            { name: d53 },
            { name: d54 },
            { name: d55 },
            { name: d56 },
            { name: d57 },
            { name: d58 },
            { name: d59 },
            { name: d60 },
            { name: d61 },
            { name: d62 },
            { name: d63 },
          ]
      expect: [slice-size at spec.devices]
    - name: counters beside devices
      set:
        spec.sharedCounters: [{ name: a, counters: { memory: { value: 1Gi } } }]
      expect: [slice-size at spec]
    - name: a list of values, behind a gate
      set:
        spec.devices[0].attributes: { a: { int: 1, ints: [1] } }
      expect: ["feature-gate at spec.devices[0].attributes.a.ints"]
    - name: each device names its node
      set:
        spec.nodeName: null
        spec.perDeviceNodeSelection: true
        spec.devices[0].nodeName: a
    - name: a device that names no node
      set:
        spec.nodeName: null
        spec.perDeviceNodeSelection: true
      expect: ["device-nodes at spec.devices[0]"]
    - name: a device on a node with a bad name
      set:
        spec.nodeName: null
        spec.perDeviceNodeSelection: true
        spec.devices[0].nodeName: A
      expect: ["device-nodes at spec.devices[0].nodeName"]
    - name: a device on not all nodes
      set:
        spec.nodeName: null
        spec.perDeviceNodeSelection: true
        spec.devices[0].allNodes: false
      expect: ["device-nodes at spec.devices[0].allNodes"]
    - name: nodes not for each device
      set:
        spec.nodeName: null
        spec.perDeviceNodeSelection: false
      expect: [resource-slice at spec.perDeviceNodeSelection]
    - name: both the slice and a device name a node
      set:
        spec.devices[0].nodeName: a
      expect: ["device-nodes at spec.devices[0].nodeName"]
    - name: a taint of a device
      set:
        spec.devices[0].taints: [{ key: example.com/hot, value: very, effect: NoExecute }]
    - name: a bad taint of a device
      set:
        spec.devices[0].taints: [{ key: a b, value: a b, effect: PreferNoSchedule }]
      expect:
        - device-taint at spec.devices[0].taints[0].key
        - device-taint at spec.devices[0].taints[0].value
        - device-taint at spec.devices[0].taints[0].effect
    - name: 17 taints
      set:
        spec.devices[0].taints:
          [
            &hot { key: hot, effect: NoSchedule },
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
            *hot,
          ]
      expect: ["device-taint at spec.devices[0].taints"]
    - name: a slice of counters
      set:
        spec.devices: null
        spec.sharedCounters: [{ name: a, counters: { memory: { value: 1Gi } } }]
    - name: a device that draws on the counters of another slice
      set:
        spec.devices[0].consumesCounters: [{ counterSet: a, counters: { memory: { value: 1Gi } } }]
    - name: a set of counters twice
      set:
        spec.devices: null
        spec.sharedCounters: [&set { name: a, counters: { memory: { value: 1Gi } } }, *set]
      expect: ["device-counters at spec.sharedCounters[1].name"]
    - name: a set with a bad name and no counters
      set:
        spec.devices: null
        spec.sharedCounters: [{ name: A }]
      expect:
        - device-counters at spec.sharedCounters[0].name
        - device-counters at spec.sharedCounters[0].counters
    - name: a device that draws on three sets
      set:
        spec.devices[0].consumesCounters:
          - { counterSet: a, counters: &memory { memory: { value: 1Gi } } }
          - { counterSet: b, counters: *memory }
          - { counterSet: c, counters: *memory }
      expect: ["device-counters at spec.devices[0].consumesCounters"]
    - name: conditions of binding
      set:
        spec.devices[0].bindingConditions: [example.com/attached]
        spec.devices[0].bindingFailureConditions: [Failed]
    - name: conditions of binding, and none of failure
      set:
        spec.devices[0].bindingConditions: [Attached]
      expect: ["device-binding at spec.devices[0].bindingFailureConditions"]
    - name: a condition with a bad name
      set:
        spec.devices[0].bindingConditions: [is attached]
        spec.devices[0].bindingFailureConditions: [Failed]
      expect: ["device-binding at spec.devices[0].bindingConditions[0]"]
    - name: a condition in both lists
      set:
        spec.devices[0].bindingConditions: [Done]
        spec.devices[0].bindingFailureConditions: [Done]
      expect: ["device-binding at spec.devices[0].bindingFailureConditions[0]"]
    - name: valid values
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validValues: [1024Mi, 8Gi] }
    - name: a range in steps
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 3Gi, validRange: { min: 1Gi, max: 7Gi, step: 2Gi } }
    - name: a policy for a device that cannot be shared
      set:
        spec.devices[0].allowMultipleAllocations: false
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy"]
    - name: both values and a range
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validValues: [1Gi], validRange: { min: 1Gi } }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy"]
    - name: a range with no start
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validRange: {} }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.validRange.min"]
    - name: values with no default
      set:
        spec.devices[0].capacity.memory.requestPolicy: { validValues: [1Gi] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.default"]
    - name: 11 values
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1, validValues: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.validValues"]
    - name: a value above the capacity
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validValues: [1Gi, 9Gi] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.validValues[1]"]
    - name: values out of order
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validValues: [2Gi, 1Gi] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.validValues[1]"]
    - name: a value twice
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validValues: [1Gi, 1024Mi] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.validValues[1]"]
    - name: a default that is no valid value
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 2Gi, validValues: [1Gi] }
      expect: ["request-policy at spec.devices[0].capacity.memory.requestPolicy.default"]
    - name: a default above the range
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 3Gi, validRange: { min: 1Gi, max: 2Gi } }
      expect: ["request-range at spec.devices[0].capacity.memory.requestPolicy.default"]
    - name: a step past the capacity
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 1Gi, validRange: { min: 1Gi, step: 8Gi } }
      expect: ["request-range at spec.devices[0].capacity.memory.requestPolicy.validRange.step"]
    - name: a default between two steps
      set:
        spec.devices[0].capacity.memory.requestPolicy: { default: 2Gi, validRange: { min: 1Gi, step: 2Gi } }
      expect: ["request-range at spec.devices[0].capacity.memory.requestPolicy.default"]
    - name: both the slice and a device choose nodes in other ways
      set:
        spec.devices[0].allNodes: true
        spec.devices[0].nodeSelector: { nodeSelectorTerms: [{}] }
      expect:
        - device-nodes at spec.devices[0].allNodes
        - device-nodes at spec.devices[0].nodeSelector
    - name: an empty taint
      set:
        spec.devices[0].taints: [{}]
      expect:
        - device-taint at spec.devices[0].taints[0].key
        - device-taint at spec.devices[0].taints[0].effect
    - name: nine sets of counters
      set:
        spec.devices: null
        spec.sharedCounters:
          - { name: a, counters: &memory { memory: { value: 1Gi } } }
          - { name: b, counters: *memory }
          - { name: c, counters: *memory }
          - { name: d, counters: *memory }
          - { name: e, counters: *memory }
          - { name: f, counters: *memory }
          - { name: g, counters: *memory }
          - { name: h, counters: *memory }
          - { name: i, counters: *memory }
      expect: [device-counters at spec.sharedCounters]
    - name: a set with no name, and a counter with a bad one
      set:
        spec.devices: null
        spec.sharedCounters: [{ counters: { A: { value: 1 } } }]
      expect:
        - device-counters at spec.sharedCounters[0].name
        - device-counters at spec.sharedCounters[0].counters.A
    - name: a set of 33 counters
      set:
        spec.devices: null
        spec.sharedCounters:
          - name: a
            counters:
              &many {
                a0: &single { value: 1 },
                a1: *single,
                a2: *single,
                a3: *single,
                a4: *single,
                a5: *single,
                a6: *single,
                a7: *single,
                a8: *single,
                a9: *single,
                a10: *single,
                a11: *single,
                a12: *single,
                a13: *single,
                a14: *single,
                a15: *single,
                a16: *single,
                a17: *single,
                a18: *single,
                a19: *single,
                a20: *single,
                a21: *single,
                a22: *single,
                a23: *single,
                a24: *single,
                a25: *single,
                a26: *single,
                a27: *single,
                a28: *single,
                a29: *single,
                a30: *single,
                a31: *single,
                a32: *single,
              }
      expect: ["device-counters at spec.sharedCounters[0].counters"]
    - name: a device that draws on 33 counters
      set:
        spec.devices[0].consumesCounters: [{ counterSet: a, counters: *many }]
      expect: ["device-counters at spec.devices[0].consumesCounters[0].counters"]
    - name: a device that draws on nothing
      set:
        spec.devices[0].consumesCounters: [{}]
      expect:
        - device-counters at spec.devices[0].consumesCounters[0].counterSet
        - device-counters at spec.devices[0].consumesCounters[0].counters
    - name: a device that draws on bad names
      set:
        spec.devices[0].consumesCounters: [{ counterSet: A, counters: { A: { value: 1 } } }]
      expect:
        - device-counters at spec.devices[0].consumesCounters[0].counterSet
        - device-counters at spec.devices[0].consumesCounters[0].counters.A
    - name: a device that draws on one set twice
      set:
        spec.devices[0].consumesCounters: [&draw { counterSet: a, counters: { a: { value: 1 } } }, *draw]
      expect: ["device-counters at spec.devices[0].consumesCounters[1].counterSet"]
    - name: a condition of failure alone, with a bad name
      set:
        spec.devices[0].bindingFailureConditions: [has failed]
      expect:
        - device-binding at spec.devices[0].bindingConditions
        - device-binding at spec.devices[0].bindingFailureConditions[0]
    - name: five conditions of each sort, one of them twice
      set:
        spec.devices[0].bindingConditions: [A, B, C, D, A]
        spec.devices[0].bindingFailureConditions: [E, F, G, H, E]
      expect:
        - device-binding at spec.devices[0].bindingConditions
        - device-binding at spec.devices[0].bindingConditions[4]
        - device-binding at spec.devices[0].bindingFailureConditions
        - device-binding at spec.devices[0].bindingFailureConditions[4]
