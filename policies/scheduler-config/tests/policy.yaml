apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: scheduler-config }
spec:
  objects:
    policy:
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: scheduler-policy }
      data:
        policy.cfg: |
          {"kind": "Policy", "apiVersion": "v1", "predicates": [{"name": "GeneralPredicates"}],
           "priorities": [{"name": "ImageLocalityPriority", "weight": 1}]}
  cases:
    - name: a policy that works
      kubernetes: "1.17"
    - name: an empty file
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: ""
    - name: another program's policy.cfg
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "{ allow all"
    - name: another program's policy.cfg on 1.22
      kubernetes: "1.22"
      set:
        data["policy.cfg"]: "allow: all"
    - name: another program's policy.cfg today
      set:
        data["policy.cfg"]: "allow: all"
    - name: a policy after its removal
      kubernetes: "1.23"
      expect: ['policy-removed at data["policy.cfg"]']
    - name: a policy on 1.22
      kubernetes: "1.22"
      expect: ['policy-verbose-logging at data["policy.cfg"]']
    - name: a trailing comma
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: '{"kind": "Policy", "apiVersion": "v1",}'
      expect: ['policy-syntax at data["policy.cfg"]']
    - name: a member beside GeneralPredicates
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: GeneralPredicates }, { name: HostName }] }"
      expect: ['policy-general-predicates at data["policy.cfg"].predicates[1].name']
    - name: that member before plugins
      kubernetes: "1.16"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: GeneralPredicates }, { name: HostName }] }"
    - name: that member once they are merged
      kubernetes: "1.20"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: GeneralPredicates }, { name: HostName }] }"
    - name: PodFitsPorts on 1.17
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: GeneralPredicates }, { name: PodFitsPorts }] }"
    - name: PodFitsPorts on 1.18
      kubernetes: "1.18"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: GeneralPredicates }, { name: PodFitsPorts }] }"
      expect: ['policy-general-predicates at data["policy.cfg"].predicates[1].name']
    - name: a removed predicate
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: CheckNodeCondition }] }"
      expect: ['policy-names at data["policy.cfg"].predicates[0].name']
    - name: a priority before its release
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, priorities: [{ name: EvenPodsSpreadPriority, weight: 1 }] }"
      expect: ['policy-names at data["policy.cfg"].priorities[0].name']
    - name: any name with an argument
      kubernetes: "1.18"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: Rack, argument: { serviceAffinity: { labels: [rack] } } }] }"
    - name: an empty argument
      kubernetes: "1.18"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: Rack, argument: {} }] }"
      expect: ['policy-fields at data["policy.cfg"].predicates[0].argument']
    - name: no weight
      kubernetes: "1.17"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, priorities: [{ name: EqualPriority }] }"
      expect: ['policy-fields at data["policy.cfg"].priorities[0].weight']
    - name: a weight above 31 bits
      kubernetes: "1.18"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, priorities: [{ name: EqualPriority, weight: 2147483648 }] }"
      expect: ['policy-fields at data["policy.cfg"].priorities[0].weight']
    - name: an unknown field
      kubernetes: "1.20"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicate: [] }"
      expect: ['policy-fields at data["policy.cfg"].predicate']
    - name: two weights for one plugin
      kubernetes: "1.20"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, priorities: [{ name: A, weight: 1, argument: &a { labelPreference: {} } }, { name: B, weight: 2, argument: *a }] }"
      expect: ['policy-arguments at data["policy.cfg"].priorities[1].weight']
    - name: two ratio priorities
      kubernetes: "1.20"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, priorities: [&a { name: A, weight: 1, argument: { requestedToCapacityRatioArguments: {} } }, *a] }"
      expect: ['policy-arguments at data["policy.cfg"].priorities[1]']
    - name: a label both present and absent
      kubernetes: "1.20"
      set:
        data["policy.cfg"]: "# YAML\n{ kind: Policy, apiVersion: v1, predicates: [{ name: A, argument: { labelsPresence: { labels: [a], presence: true } } }, { name: B, argument: { labelsPresence: { labels: [a] } } }] }"
      expect: ['policy-arguments at data["policy.cfg"].predicates[0].argument.labelsPresence.labels']
