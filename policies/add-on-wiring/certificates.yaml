apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: add-on-wiring }
spec:
  rules:
    - name: issuer-kind
      reason: >-
        cert-manager takes a reference with no kind for an Issuer, and looks for that only in the same namespace
        (GetGenericIssuer and issuerForIngressLike). The certificate is then never issued.
      action: warn
      needs: [issuers, clusterIssuers]
      each:
        - cert-manager.io/Certificate.spec.issuerRef
        - networking.k8s.io/Ingress.metadata.annotations["cert-manager.io/issuer"]
        - networking.k8s.io/Ingress.metadata.annotations["cert-manager.io/cluster-issuer"]
        - gateway.networking.k8s.io/Gateway.metadata.annotations["cert-manager.io/issuer"]
        - gateway.networking.k8s.io/Gateway.metadata.annotations["cert-manager.io/cluster-issuer"]
      variables:
        annotations: object.metadata.?annotations.orValue({})
        reference: >-
          key == 'issuerRef' ? dyn(self) : dyn({
            'name': self,
            'group': variables.annotations[?'cert-manager.io/issuer-group'].orValue(''),
            'kind': key == 'cert-manager.io/issuer' ? variables.annotations[?'cert-manager.io/issuer-kind'].orValue('') : 'ClusterIssuer'
          })
        name: variables.reference.?name.orValue('')
        kind: variables.reference.?kind.orValue('')
        isIssuer: facts.issuers.within(variables.here).get(variables.name).hasValue()
        isClusterIssuer: facts.clusterIssuers.get(variables.name).hasValue()
        elsewhere: "variables.isPlaced ? facts.issuers.namespacesOf(variables.name) : []"
      when: variables.reference.?group.orValue('') in ['', 'cert-manager.io']
      checks:
        - when: variables.kind in ['', 'Issuer'] && !variables.isIssuer
          require: "!variables.isClusterIssuer"
          message: This asks for an Issuer, and ${quote(variables.name)} is a ClusterIssuer.
          fix: "Set kind: ClusterIssuer, or use the annotation cert-manager.io/cluster-issuer."
        - when: variables.kind == 'ClusterIssuer' && !variables.isClusterIssuer
          require: "!variables.isIssuer"
          message: This asks for a ClusterIssuer, and ${quote(variables.name)} is an Issuer.
          fix: "Set kind: Issuer, or use the annotation cert-manager.io/issuer."
        - when: variables.kind in ['', 'Issuer'] && !variables.isIssuer && !variables.isClusterIssuer
          require: variables.elsewhere.size() == 0
          message: Issuer ${quote(variables.name)} is in ${quote(variables.elsewhere[0])}, and serves only that namespace.
          fix: Add an Issuer to ${quote(variables.here)}, or use a ClusterIssuer.

    - name: one-certificate
      reason: >-
        cert-manager lets only one Certificate own a Secret (CertificateOwnsSecret), and older releases issue both again
        without end. Reported in cert-manager/cert-manager#2941.
      action: warn
      needs: certificates
      each: cert-manager.io/Certificate.spec.secretName
      variables:
        others: facts.certificates.within(variables.here).where('spec.secretName', string(self))
      require: variables.others.size() == 0
      message: Certificate ${quote(variables.others[0].metadata.name)} writes the same Secret.
      fix: Give each Certificate a secretName of its own.

    - name: secret-store-kind
      reason: >-
        The External Secrets Operator takes a reference with no kind for a SecretStore in the same namespace (getStore in
        pkg/controllers/secretstore). The Secret is then never made.
      action: warn
      needs: [stores, clusterStores]
      each: external-secrets.io/ExternalSecret.spec.secretStoreRef
      when: has(self.name)
      variables:
        isStore: facts.stores.within(variables.here).get(self.name).hasValue()
        isClusterStore: facts.clusterStores.get(self.name).hasValue()
        wantsClusterStore: self.?kind.orValue('') == 'ClusterSecretStore'
      require: variables.isStore == variables.isClusterStore || variables.wantsClusterStore == variables.isClusterStore
      at: kind
      message: "${quote(self.name)} is a ${variables.isStore ? 'SecretStore' : 'ClusterSecretStore'}."
      fix: Give that kind.
