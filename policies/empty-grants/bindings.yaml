apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: empty-grants }
spec:
  rules:
    - name: subject-namespace
      reason: >-
        An account is known by its namespace and its name, and kube-apiserver 1.34 stores a binding to one that does not
        exist. The account that was meant gets no rights.
      action: warn
      needs: accounts
      each: rbac.authorization.k8s.io/Subject
      variables:
        home: self.?namespace.orValue(variables.here)
        accounts: facts.accounts.within(variables.home)
        bound: >-
          object.subjects.filter(subject, subject.kind == 'ServiceAccount' && subject.name == self.name)
            .map(subject, subject.?namespace.orValue(variables.here))
        unbound: facts.accounts.namespacesOf(self.name).filter(other, !(other in variables.bound))
      # Every namespace has a default account, and OpenShift brings its own.
      when: >-
        self.kind == 'ServiceAccount' && self.name != 'default' && (has(self.namespace) || variables.isPlaced) &&
        !variables.home.startsWith('openshift-') && !variables.accounts.get(self.name).hasValue()
      require: variables.unbound.size() == 0 || variables.accounts.creatorsOf(self.name).size() > 0
      at: namespace
      message: ServiceAccount ${quote(self.name)} is in ${quote(variables.unbound[0])}, not in ${quote(variables.home)}.
      fix: Give the namespace of the account.

    - name: role-kind
      reason: >-
        kube-apiserver 1.34 looks a Role up in the namespace of the binding and a ClusterRole in the cluster, and stores a
        binding that finds neither.
      action: warn
      needs: [roles, clusterRoles]
      each: RoleBinding.roleRef
      variables:
        isRole: facts.roles.within(variables.here).get(self.name).hasValue()
        isClusterRole: facts.clusterRoles.get(self.name).hasValue()
        isBuiltIn: self.name in ['admin', 'edit', 'view', 'cluster-admin'] || self.name.startsWith('system:')
        elsewhere: "variables.isPlaced ? facts.roles.namespacesOf(self.name) : []"
      checks:
        - when: self.kind == 'Role' && !variables.isRole
          require: "!variables.isClusterRole"
          at: kind
          message: ${quote(self.name)} is a ClusterRole.
          fix: "Set kind: ClusterRole. The binding still grants it in this namespace only."
        - when: self.kind == 'ClusterRole' && !variables.isClusterRole && !variables.isBuiltIn
          require: "!variables.isRole"
          at: kind
          message: ${quote(self.name)} is a Role.
          fix: "Set kind: Role."
        - when: self.kind == 'Role' && !variables.isRole && !variables.isClusterRole
          require: variables.elsewhere.size() == 0
          at: name
          message: Role ${quote(self.name)} is in ${quote(variables.elsewhere[0])}, and this binding is in ${quote(variables.here)}.
          fix: Put both in the namespace where the rights are needed.
