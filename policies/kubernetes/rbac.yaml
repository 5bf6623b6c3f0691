apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: role-rule
      reason: A rule allows verbs either on resources or on other URLs.
      each: rbac.authorization.k8s.io/PolicyRule
      checks:
        - fields:
            verbs: { required: true }
        - when: "!has(self.nonResourceURLs)"
          fields:
            resources: { required: true }
        - require: has(self.nonResourceURLs) || has(self.apiGroups)
          at: apiGroups
          message: apiGroups is required.
          fix: List the groups of the resources. That of Pods and Services is "".
        - when: has(self.nonResourceURLs)
          require: object.kind == 'ClusterRole' && !has(self.apiGroups) && !has(self.resources) && !has(self.resourceNames)
          at: nonResourceURLs
          message: nonResourceURLs can only be in a ClusterRole, in a rule with no resources.
          fix: Give them a rule of their own in a ClusterRole.

    - name: aggregation-rule
      reason: With no selector the role would be emptied.
      each: AggregationRule
      fields:
        clusterRoleSelectors: { required: true }

    - name: role-ref
      reason: Another role would give the same subjects other rights without a review of who they are.
      each: [RoleBinding, ClusterRoleBinding]
      checks:
        - fields:
            roleRef: { immutable: true }
            roleRef.apiGroup: { enum: [rbac.authorization.k8s.io] }
            roleRef.name: { required: true, format: path-segment }
        - when: self.kind == 'RoleBinding'
          fields:
            roleRef.kind: { required: true, enum: [Role, ClusterRole] }
        - when: self.kind == 'ClusterRoleBinding'
          fields:
            roleRef.kind: { required: true, enum: [ClusterRole] }

    - name: subject
      reason: Users and groups are names, while a ServiceAccount is an object in a namespace.
      each: rbac.authorization.k8s.io/Subject
      checks:
        - fields:
            kind: { required: true, enum: [ServiceAccount, User, Group] }
            name: { required: true }
        - when: self.kind == 'ServiceAccount'
          fields:
            name: { format: dns-subdomain }
            apiGroup: { forbidden: true }
        - when: self.kind == 'ServiceAccount' && object.kind == 'ClusterRoleBinding'
          fields:
            namespace: { required: true }
        - when: self.kind in ['User', 'Group']
          fields:
            apiGroup: { enum: [rbac.authorization.k8s.io] }
