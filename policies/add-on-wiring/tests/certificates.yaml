apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: add-on-wiring }
spec:
  objects:
    certificate:
      apiVersion: cert-manager.io/v1
      kind: Certificate
      metadata: { name: web, namespace: shop }
      spec: { secretName: tls, issuerRef: { name: house } }
    issuer: { apiVersion: cert-manager.io/v1, kind: Issuer, metadata: { name: house, namespace: shop } }
    cluster-issuer: { apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: { name: house } }
    ingress: { apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: { name: web, namespace: shop } }
    external-secret:
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: { name: login }
      spec: { secretStoreRef: { name: vault } }
    cluster-store: { apiVersion: external-secrets.io/v1, kind: ClusterSecretStore, metadata: { name: vault } }
  cases:
    - name: an Issuer beside the Certificate
      with: [issuer, cluster-issuer]
    - name: a ClusterIssuer with no kind
      with: [cluster-issuer]
      set: { spec.issuerRef: { name: house } }
      expect: [issuer-kind at spec.issuerRef]
    - name: a ClusterIssuer with its kind
      with: [cluster-issuer]
      set: { spec.issuerRef.kind: ClusterIssuer }
    - name: an Issuer as a ClusterIssuer
      with: [issuer]
      set: { spec.issuerRef.kind: ClusterIssuer }
      expect: [issuer-kind at spec.issuerRef]
    - name: an Issuer in another namespace
      with: [issuer]
      set: { metadata.namespace: blog }
      expect: [{ rule: issuer-kind, path: spec.issuerRef, message: is in "shop" }]
    - name: an issuer of another group
      with: [cluster-issuer]
      set: { spec.issuerRef.group: awspca.cert-manager.io }
    - name: the wrong annotation
      object: ingress
      with: [cluster-issuer]
      set: { metadata.annotations: { cert-manager.io/issuer: house } }
      expect: ['issuer-kind at metadata.annotations["cert-manager.io/issuer"]']
    - name: the right annotation
      object: ingress
      with: [cluster-issuer]
      set: { metadata.annotations: { cert-manager.io/cluster-issuer: house } }

    - name: two Certificates for one Secret
      with: [certificate]
      set: { metadata.name: api }
      expect: [one-certificate at spec.secretName]
    - name: a Secret for each
      with: [certificate]
      set: { metadata.name: api, spec.secretName: api-tls }

    - name: a ClusterSecretStore with no kind
      object: external-secret
      with: [cluster-store]
      expect: [secret-store-kind at spec.secretStoreRef.kind]
    - name: a ClusterSecretStore with its kind
      object: external-secret
      with: [cluster-store]
      set: { spec.secretStoreRef.kind: ClusterSecretStore }
