apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: rbac-hygiene }
spec:
  objects:
    role:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: { name: reader }
      rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
    binding:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: { name: reader }
      roleRef: { kind: ClusterRole, name: reader }
      subjects: [{ kind: ServiceAccount, name: web, namespace: shop }]
  cases:
    - name: a role that reads Pods
    - name: every group
      set:
        rules[0].apiGroups: ["*"]
      expect: ["wildcard at rules[0].apiGroups[0]"]
    - name: impersonation
      set:
        rules[0].verbs: [impersonate]
      expect: ["escalation at rules[0].verbs[0]"]
    - name: all Secrets
      set:
        rules[0].resources: [secrets]
      expect: ["read-secrets at rules[0].resources"]
    - name: one Secret
      set:
        rules[0].resources: [secrets]
        rules[0].resourceNames: [tls]
    - name: exec
      set:
        rules[0].resources: [pods/exec]
      expect: ["enter-pods at rules[0].resources"]
    - name: new Pods
      set:
        rules[0].verbs: [create]
      expect: ["create-pods at rules[0].resources"]
    - name: the API of kubelets
      set:
        rules[0].resources: [nodes/proxy]
      expect: ["node-proxy at rules[0].resources"]
    - name: tokens
      set:
        rules[0].resources: [serviceaccounts/token]
        rules[0].verbs: [create]
      expect: ["mint-credentials at rules[0].resources"]
    - name: webhooks
      set:
        rules[0]:
          { apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [patch] }
      expect: ["change-admission at rules[0].resources"]
    - name: a binding to one account
      object: binding
    - name: cluster-admin
      object: binding
      set:
        roleRef.name: cluster-admin
      expect: [admin-binding at roleRef.name]
    - name: everyone who is signed in
      object: binding
      set:
        subjects[0]: { kind: Group, name: "system:authenticated" }
      expect: ["everyone at subjects[0].name"]
    - name: the default account
      object: binding
      set:
        subjects[0].name: default
      expect: ["default-account at subjects[0].name"]
