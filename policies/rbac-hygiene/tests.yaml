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
      expect: [wildcard]
    - name: impersonation
      set:
        rules[0].verbs: [impersonate]
      expect: [escalation]
    - name: all Secrets
      set:
        rules[0].resources: [secrets]
      expect: [read-secrets]
    - name: one Secret
      set:
        rules[0].resources: [secrets]
        rules[0].resourceNames: [tls]
    - name: exec
      set:
        rules[0].resources: [pods/exec]
      expect: [enter-pods]
    - name: new Pods
      set:
        rules[0].verbs: [create]
      expect: [create-pods]
    - name: the API of kubelets
      set:
        rules[0].resources: [nodes/proxy]
      expect: [node-proxy]
    - name: tokens
      set:
        rules[0].resources: [serviceaccounts/token]
        rules[0].verbs: [create]
      expect: [mint-credentials]
    - name: webhooks
      set:
        rules[0]:
          { apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [patch] }
      expect: [change-admission]
    - name: a binding to one account
      object: binding
    - name: cluster-admin
      object: binding
      set:
        roleRef.name: cluster-admin
      expect: [admin-binding]
    - name: everyone who is signed in
      object: binding
      set:
        subjects[0]: { kind: Group, name: "system:authenticated" }
      expect: [everyone]
    - name: the default account
      object: binding
      set:
        subjects[0].name: default
      expect: [default-account]
