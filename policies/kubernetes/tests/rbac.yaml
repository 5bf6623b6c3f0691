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
      expect: [role-rule]
    - name: URLs in a Role
      set:
        rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
      expect: [role-rule]
    - name: nothing to aggregate
      set:
        kind: ClusterRole
        aggregationRule: {}
      expect: [aggregation-rule]
    - name: another role
      object: binding
      was: {}
      set:
        roleRef.name: writer
      expect: [{ rule: role-ref, path: roleRef.name }]
    - name: an account with no namespace
      object: binding
      set:
        kind: ClusterRoleBinding
        roleRef.kind: ClusterRole
      expect: [subject]
    - name: an account with a group
      object: binding
      set:
        subjects[0].apiGroup: rbac.authorization.k8s.io
      expect: [subject]
