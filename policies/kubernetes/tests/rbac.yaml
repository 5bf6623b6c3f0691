apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    role:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: { name: reader }
      rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
    binding:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: reader }
      roleRef: { kind: Role, name: reader }
      subjects: [{ kind: ServiceAccount, name: web }, { kind: Group, name: "system:authenticated" }]
  cases:
    - name: a Role
    - name: a RoleBinding
      object: binding
    - name: an aggregated ClusterRole
      set:
        kind: ClusterRole
        rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
        aggregationRule.clusterRoleSelectors: [{ matchLabels: { a: b } }]
    - name: no groups
      set:
        rules[0].apiGroups: null
      expect: ["role-rule at rules[0].apiGroups"]
    - name: URLs in a Role
      set:
        rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
      expect: ["role-rule at rules[0].nonResourceURLs"]
    - name: nothing to aggregate
      set:
        kind: ClusterRole
        aggregationRule: {}
      expect: [aggregation-rule at aggregationRule.clusterRoleSelectors]
    - name: another role
      object: binding
      was: {}
      set:
        roleRef.name: writer
      expect: [role-ref at roleRef.name]
    - name: an account with no namespace
      object: binding
      set:
        kind: ClusterRoleBinding
        roleRef.kind: ClusterRole
      expect: ["subject at subjects[0].namespace"]
    - name: an account with a group
      object: binding
      set:
        subjects[0].apiGroup: rbac.authorization.k8s.io
      expect: ["subject at subjects[0].apiGroup"]
    - name: a rule with no verbs or resources
      set:
        rules: [{ apiGroups: [""] }]
      expect:
        - role-rule at rules[0].verbs
        - role-rule at rules[0].resources
    - name: a reference to nothing, in another group
      object: binding
      set:
        roleRef: { apiGroup: example.com }
      expect:
        - role-ref at roleRef.name
        - role-ref at roleRef.kind
        - role-ref at roleRef.apiGroup
    - name: a reference with an unknown kind and a slash
      object: binding
      set:
        roleRef: { kind: Group, name: a/b }
      expect: [role-ref at roleRef.kind, role-ref at roleRef.name]
    - name: a ClusterRoleBinding to a Role
      object: binding
      set:
        kind: ClusterRoleBinding
        subjects: null
      expect: [role-ref at roleRef.kind]
    - name: a ClusterRoleBinding to no kind
      object: binding
      set:
        kind: ClusterRoleBinding
        roleRef.kind: null
        subjects: null
      expect: [role-ref at roleRef.kind]
    - name: subjects that are empty or malformed
      object: binding
      set:
        subjects:
          - {}
          - { kind: Robot, name: a }
          - { kind: ServiceAccount, name: a b }
          - { kind: User, name: a, apiGroup: v1 }
      expect:
        - subject at subjects[0].kind
        - subject at subjects[0].name
        - subject at subjects[1].kind
        - subject at subjects[2].name
        - subject at subjects[3].apiGroup
