apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    configMap:
      { apiVersion: v1, kind: ConfigMap, metadata: { name: app }, data: { app.yaml: a }, binaryData: { logo: AA== } }
    secret: { apiVersion: v1, kind: Secret, metadata: { name: app }, stringData: { password: example } }
    account: { apiVersion: v1, kind: ServiceAccount, metadata: { name: app, annotations: { a: b } } }
  cases:
    - name: a ConfigMap
    - name: a ServiceAccount
      object: account
    - name: a registry Secret
      object: secret
      set:
        type: kubernetes.io/dockerconfigjson
        stringData: { .dockerconfigjson: '{"auths": {}}' }
    - name: a key with a slash
      set:
        data: { conf/app.yaml: a }
      expect: [config-map]
    - name: a key in both maps
      set:
        data.logo: a
      expect: [config-map]
    - name: a key with a space
      object: secret
      set:
        stringData: { a b: c }
      expect: [{ rule: secret, path: 'stringData["a b"]' }]
    - name: a new type
      object: secret
      was: {}
      set:
        type: kubernetes.io/basic-auth
      expect: [secret]
    - name: a registry Secret that is not JSON
      object: secret
      set:
        type: kubernetes.io/dockerconfigjson
        stringData: { .dockerconfigjson: TODO }
      expect: [secret-type]
    - name: TLS with no keys
      object: secret
      set:
        type: kubernetes.io/tls
      expect: [secret-type, secret-type]
    - name: TLS with placeholders
      object: secret
      set:
        type: kubernetes.io/tls
        stringData: { tls.crt: "", tls.key: "" }
      expect: [tls-secret, tls-secret]
    - name: a label on an immutable ConfigMap
      was:
        immutable: true
      set:
        metadata.labels: { a: b }
    - name: new data in an immutable ConfigMap
      was:
        immutable: true
      set:
        data: { app.yaml: b }
      expect: [immutable-data]
    - name: the mountable secrets annotation
      object: account
      set:
        metadata.annotations: { kubernetes.io/enforce-mountable-secrets: "true" }
      expect: [mountable-secrets]
    - name: a ServiceAccount that is applied again
      object: &account { apiVersion: v1, kind: ServiceAccount, metadata: { name: app }, secrets: [{ name: token }] }
      was: {}
    - name: a Secret with no name, applied to a ServiceAccount
      object: *account
      was: {}
      set: { secrets: [{ namespace: shop }] }
      expect: [service-account-secrets]
