apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: config-map
      reason: Each key can become a file, and etcd holds the whole object.
      each: ConfigMap
      checks:
        - fields:
            data, binaryData: { keyFormat: config-key }
        - each: binaryData[]
          require: "!object.?data[?key].hasValue()"
          message: ${quote(key)} is in both data and binaryData.
          fix: Keep it in one of them.
        - variables:
            textSize: self.?data.orValue({}).transformList(name, text, text.byteSize()).sum()
            binarySize: self.?binaryData.orValue({}).transformList(name, text, base64.decode(text).size()).sum()
          require: variables.textSize + variables.binarySize <= 1048576
          at: data
          message: The values are larger than 1 MiB in all.
          fix: Split the ConfigMap, or keep the files in a volume or an image.

    - name: secret
      reason: Each key can become a file, and etcd holds the whole object.
      each: Secret
      checks:
        - fields:
            data: { keyFormat: config-key }
            type: { immutable: true }
        - each: data
          # Decoding is only worth it when the text itself is past the limit.
          when: self.transformList(name, text, text.byteSize()).sum() > 1048576
          require: self.transformList(name, text, base64.decode(text).size()).sum() <= 1048576
          message: The values are larger than 1 MiB in all.
          fix: Split the Secret.

    - name: secret-type
      reason: What reads a Secret of a built-in type looks for these keys.
      each: Secret
      when: self.type.startsWith('kubernetes.io/')
      variables:
        data: self.?data.orValue({})
        dockerKey: "'.' + self.type.substring('kubernetes.io/'.size())"
      checks:
        - when: self.type == 'kubernetes.io/tls'
          require: "'tls.crt' in variables.data"
          at: data["tls.crt"]
          message: A TLS Secret needs the key tls.crt.
          fix: Add it, or use the type Opaque.
        - when: self.type == 'kubernetes.io/tls'
          require: "'tls.key' in variables.data"
          at: data["tls.key"]
          message: A TLS Secret needs the key tls.key.
          fix: Add it, or use the type Opaque.
        - when: self.type == 'kubernetes.io/basic-auth'
          require: "'username' in variables.data || 'password' in variables.data"
          at: data
          message: A basic-auth Secret needs the key username or password.
          fix: Add one, or use the type Opaque.
        - when: self.type == 'kubernetes.io/ssh-auth'
          require: variables.data[?'ssh-privatekey'].orValue('') != ''
          at: data.ssh-privatekey
          message: An ssh-auth Secret needs a value for ssh-privatekey.
          fix: Add it, or use the type Opaque.
        - when: self.type in ['kubernetes.io/dockerconfigjson', 'kubernetes.io/dockercfg']
          require: variables.data[?variables.dockerKey].orValue('').hasFormat('base64-json')
          at: data
          message: This type of Secret needs a JSON object under the key ${variables.dockerKey}.
          fix: Make it with kubectl create secret docker-registry.
        - when: self.type == 'kubernetes.io/service-account-token'
          require: self.metadata.?annotations[?'kubernetes.io/service-account.name'].orValue('') != ''
          at: metadata.annotations["kubernetes.io/service-account.name"]
          message: A token Secret must name its ServiceAccount.
          fix: Add the annotation kubernetes.io/service-account.name.

    - name: tls-secret
      reason: Whatever serves TLS with it will fail to load it.
      action: warn
      each: Secret.data
      when: object.type == 'kubernetes.io/tls'
      checks:
        - each: '["tls.crt"]'
          require: self.hasFormat('base64-certificate')
        - each: '["tls.key"]'
          require: self.hasFormat('base64-private-key')
      message: "${key} does not hold a PEM ${key == 'tls.crt' ? 'certificate' : 'private key'}."
      fix: Make the Secret with kubectl create secret tls.

    - name: immutable-data
      reason: Kubelets stop watching an object that is marked immutable.
      each: [ConfigMap, Secret]
      operations: [UPDATE]
      when: oldSelf.?immutable.orValue(false)
      checks:
        - fields:
            .: { immutableExcept: [metadata] }
      message: The ${object.kind} is marked immutable, so only its metadata can change.
      fix: Give the new content another name, or delete the object and create it again.

    - name: mountable-secrets
      reason: The check that it turns on is going away.
      action: warn
      each: ServiceAccount.metadata.annotations
      kubernetes: ">=1.32"
      fields:
        '["kubernetes.io/enforce-mountable-secrets"]': { forbidden: true }
      message: The annotation kubernetes.io/enforce-mountable-secrets is deprecated.
      fix: Keep the Secrets in separate namespaces.

    - name: service-account-secrets
      reason: Server-side apply tells these items apart by their name.
      each: ServiceAccount.secrets[]
      operations: [UPDATE]
      require: has(self.name)
      at: name
      message: The reference has no name.
      fix: Name the Secret, or remove the item.
