apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: rbac-hygiene, version: 1.0.0 }
spec:
  description: Roles grant what is needed, and no way to get more.
  params:
    adminRoles:
      description: ClusterRoles that must not be bound.
      type: array
      items: { type: string }
      default: [cluster-admin]
  rules:
    - name: wildcard
      reason: A wildcard also grants whatever a later release or a new CRD adds.
      each: ["PolicyRule.verbs[]", "PolicyRule.resources[]", "PolicyRule.apiGroups[]"]
      require: self != '*'
      message: The rule has a wildcard.
      fix: List what is needed.

    - name: escalation
      reason: These verbs let their holder grant itself any right, or act as anyone.
      each: PolicyRule.verbs[]
      when: "!has(enclosing.PolicyRule.resourceNames) || self == 'escalate'"
      require: "!(self in ['bind', 'escalate', 'impersonate'])"
      message: The verb ${self} leads to any other right.
      fix: Remove it, or limit it with resourceNames.

    - name: read-secrets
      reason: Secrets hold the tokens of other accounts. list and watch return their values too.
      action: warn
      each: PolicyRule
      when: "!has(self.resourceNames)"
      variables: &grant
        resources: self.?resources.orValue([])
        isCore: sets.intersects(self.?apiGroups.orValue([]), ['', '*'])
        verbs: self.?verbs.orValue([])
        writes: sets.intersects(variables.verbs, ['create', 'update', 'patch', '*'])
      require: "!(variables.isCore && 'secrets' in variables.resources && sets.intersects(variables.verbs, ['get', 'list', 'watch', '*']))"
      at: resources
      message: The rule can read every Secret in its reach.
      fix: Name the Secrets under resourceNames.

    - name: enter-pods
      reason: Whoever can run a command in a Pod has that Pod's credentials.
      action: warn
      each: PolicyRule
      variables: *grant
      require: "!variables.isCore || !sets.intersects(variables.resources, ['pods/exec', 'pods/attach', 'pods/ephemeralcontainers'])"
      at: resources
      message: The rule can run commands in Pods.
      fix: Grant it to people for the time of an incident, not to workloads.

    - name: create-pods
      reason: A new Pod can mount any Secret and use any ServiceAccount of its namespace.
      action: warn
      each: ClusterRole.rules[]
      variables: *grant
      require: "!(variables.isCore && 'pods' in variables.resources && sets.intersects(variables.verbs, ['create', '*']))"
      at: resources
      message: The rule can create Pods, in every namespace if it is bound to the cluster.
      fix: Use a Role in the namespaces that need it.

    - name: node-proxy
      reason: The kubelet's API runs commands in any Pod, past admission and the audit log.
      each: PolicyRule
      variables: *grant
      require: "!variables.isCore || !('nodes/proxy' in variables.resources)"
      at: resources
      message: The rule reaches the whole API of the kubelets.
      fix: Use nodes/metrics or nodes/stats.

    - name: mint-credentials
      reason: Tokens and approved certificates are the identities of others.
      each: PolicyRule
      when: "!has(self.resourceNames)"
      variables: *grant
      require: "!variables.writes || !sets.intersects(variables.resources, ['serviceaccounts/token', 'certificatesigningrequests/approval'])"
      at: resources
      message: The rule can issue credentials for any account.
      fix: Limit it with resourceNames.

    - name: change-admission
      reason: Whoever can change admission can turn every policy off, and read each object that is written.
      action: warn
      each: PolicyRule
      when: "!has(self.resourceNames)"
      variables: *grant
      require: "!variables.writes || !('admissionregistration.k8s.io' in self.?apiGroups.orValue([]))"
      at: resources
      message: The rule can change any webhook or admission policy.
      fix: Limit it to the component's own with resourceNames.

    - name: admin-binding
      reason: One stolen token of an administrator is the whole cluster.
      each: RoleRef
      require: self.kind != 'ClusterRole' || !(self.name in params.adminRoles)
      at: name
      message: The binding grants ${self.name}.
      fix: Bind a role with only the rights that are needed.

    - name: everyone
      reason: These names stand for anyone who can reach the server, or for every workload.
      each: rbac.authorization.k8s.io/Subject
      require: "!(self.name in ['system:anonymous', 'system:unauthenticated', 'system:authenticated', 'system:serviceaccounts'])"
      at: name
      message: The binding grants its role to ${self.name}.
      fix: Name the users, groups or accounts.

    - name: default-account
      reason: Every Pod that names no ServiceAccount would get these rights.
      each: rbac.authorization.k8s.io/Subject
      require: self.kind != 'ServiceAccount' || self.name != 'default'
      at: name
      message: The binding grants its role to a default ServiceAccount.
      fix: Give the workload a ServiceAccount of its own.
