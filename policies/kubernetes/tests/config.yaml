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
      expect: ['config-map at data["conf/app.yaml"]']
    - name: a key in both maps
      set:
        data.logo: a
      expect: [config-map at binaryData.logo]
    - name: a key with a space
      object: secret
      set:
        stringData: { a b: c }
      expect: ['secret at stringData["a b"]']
    - name: a new type
      object: secret
      was: {}
      set:
        type: kubernetes.io/basic-auth
      expect: [secret at type]
    - name: a registry Secret that is not JSON
      object: secret
      set:
        type: kubernetes.io/dockerconfigjson
        stringData: { .dockerconfigjson: TODO }
      expect: [secret-type at stringData]
    - name: TLS with no keys
      object: secret
      set:
        type: kubernetes.io/tls
      expect:
        - secret-type at data["tls.crt"]
        - secret-type at data["tls.key"]
    - name: TLS with placeholders
      object: secret
      set:
        type: kubernetes.io/tls
        stringData: { tls.crt: "", tls.key: "" }
      expect:
        - tls-secret at stringData["tls.crt"]
        - tls-secret at stringData["tls.key"]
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
      expect: ['immutable-data at data["app.yaml"]']
    - name: the mountable secrets annotation
      object: account
      set:
        metadata.annotations: { kubernetes.io/enforce-mountable-secrets: "true" }
      expect: ['mountable-secrets at metadata.annotations["kubernetes.io/enforce-mountable-secrets"]']
    - name: a ServiceAccount that is applied again
      object: &account { apiVersion: v1, kind: ServiceAccount, metadata: { name: app }, secrets: [{ name: token }] }
      was: {}
    - name: a Secret with no name, applied to a ServiceAccount
      object: *account
      was: {}
      set: { secrets: [{ namespace: shop }] }
      expect: ["service-account-secrets at secrets[0].name"]
    - name: a binary key with a space
      set:
        binaryData: { a b: AA== }
      expect: ['config-map at binaryData["a b"]']
    - name: a ConfigMap above 1 MiB
      set:
        binaryData: null
      repeat:
        data["app.yaml"]: 1048577
      expect: [apply-too-large at ., config-map at data]
    - name: a Secret above 1 MiB
      object: secret
      set:
        stringData.password: a
      repeat:
        stringData.password: 1048577
      expect: [apply-too-large at ., secret at stringData]
    - name: basic-auth with neither key
      object: secret
      set:
        type: kubernetes.io/basic-auth
        stringData: { user: a }
      expect: [secret-type at stringData]
    - name: ssh-auth with no key
      object: secret
      set:
        type: kubernetes.io/ssh-auth
      expect: [secret-type at data.ssh-privatekey]
    - name: a token for no ServiceAccount
      object: secret
      set:
        type: kubernetes.io/service-account-token
      expect: ['secret-type at metadata.annotations["kubernetes.io/service-account.name"]']
