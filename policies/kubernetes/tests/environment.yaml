apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: every source
      set:
        spec.containers[0].env:
          [
            { name: 1st, value: a },
            { name: APP, valueFrom: { fieldRef: { fieldPath: "metadata.labels['app']" } } },
            { name: CPU, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } },
            { name: KEY, valueFrom: { secretKeyRef: { name: keys, key: a.pem } } },
            { name: MODE, valueFrom: { configMapKeyRef: { name: settings, key: mode } } },
          ]
        spec.containers[0].envFrom: [{ prefix: DB_, secretRef: { name: db } }]
    - name: a name with =
      set:
        spec.containers[0].env: [{ name: A=B }]
      expect: ["env-name at spec.containers[0].env[0].name"]
    - name: a leading digit on 1.31
      kubernetes: "1.31"
      set:
        spec.containers[0].env: [{ name: 1st }]
      expect: ["env-name at spec.containers[0].env[0].name"]
    - name: a value and a source
      set:
        spec.containers[0].env: [{ name: A, value: a, valueFrom: { secretKeyRef: { name: a, key: a } } }]
      expect: ["env-source at spec.containers[0].env[0].valueFrom"]
    - name: a key with a slash
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { secretKeyRef: { name: a, key: a/b } } }]
      expect: ["env-key at spec.containers[0].env[0].valueFrom.secretKeyRef.key"]
    - name: a file
      kubernetes: "1.35"
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: env, path: a, key: A } } }]
        spec.volumes: [{ name: env }]
    - name: a file in no volume
      kubernetes: "1.35"
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: env, path: a, key: A } } }]
      expect: ["env-file at spec.containers[0].env[0].valueFrom.fileKeyRef.volumeName"]
    - name: envFrom with no source
      set:
        spec.containers[0].envFrom: [{ prefix: A }]
      expect: ["env-from at spec.containers[0].envFrom[0]"]
    - name: one name twice
      set:
        spec.containers[0].env: [{ name: A, value: a }, { name: A, value: b }]
      expect: ["repeated-env at spec.containers[0].env[1].name"]
    - name: a value that builds on the last
      set:
        spec.containers[0].env: [{ name: A, value: a }, { name: A, value: "$(A):b" }]
    - name: a misspelt field
      set:
        spec.containers[0].env: [{ name: IP, valueFrom: { fieldRef: { fieldPath: status.podIp } } }]
      expect:
        - {
            rule: field-ref,
            path: "spec.containers[0].env[0].valueFrom.fieldRef.fieldPath",
            message: 'Did you mean "status.podIP"?',
          }
    - name: all labels in a variable
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.labels } } }]
      expect: ["field-ref at spec.containers[0].env[0].valueFrom.fieldRef.fieldPath"]
    - name: CPU in mebibytes
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1Mi } } }]
      expect: ["resource-field-ref at spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor"]
    - name: a variable with no name
      set:
        spec.containers[0].env: [{ value: a }]
      expect: ["env-name at spec.containers[0].env[0].name"]
    - name: a variable with no name on 1.31
      kubernetes: "1.31"
      set:
        spec.containers[0].env: [{ value: a }]
      expect: ["env-name at spec.containers[0].env[0].name"]
    - name: sources that are empty or malformed
      set:
        spec.containers[0].env[0]: { name: A, valueFrom: {} }
        spec.containers[0].env[1]: { name: B, valueFrom: { secretKeyRef: {} } }
        spec.containers[0].env[2]: { name: C, valueFrom: { configMapKeyRef: { name: a b, key: a } } }
      expect:
        - env-source at spec.containers[0].env[0].valueFrom
        - env-key at spec.containers[0].env[1].valueFrom.secretKeyRef.name
        - env-key at spec.containers[0].env[1].valueFrom.secretKeyRef.key
        - env-key at spec.containers[0].env[2].valueFrom.configMapKeyRef.name
    - name: a field of another API version
      set:
        spec.containers[0].env[0]: { name: A, valueFrom: { fieldRef: { apiVersion: v2, fieldPath: metadata.name } } }
      expect: ["field-ref at spec.containers[0].env[0].valueFrom.fieldRef.apiVersion"]
    - name: files with no key or path, and with malformed ones
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: env }]
        spec.containers[0].env[0]: { name: A, valueFrom: { fileKeyRef: { volumeName: env } } }
        spec.containers[0].env[1]: { name: B, valueFrom: { fileKeyRef: { volumeName: env, key: a=b, path: ../a } } }
      expect:
        - env-file at spec.containers[0].env[0].valueFrom.fileKeyRef.key
        - env-file at spec.containers[0].env[0].valueFrom.fileKeyRef.path
        - env-file at spec.containers[0].env[1].valueFrom.fileKeyRef.key
        - env-file at spec.containers[0].env[1].valueFrom.fileKeyRef.path
    - name: envFrom with no names, and with malformed ones
      set:
        spec.containers[0].envFrom:
          - { configMapRef: {} }
          - { secretRef: {} }
          - { configMapRef: { name: a b } }
          - { secretRef: { name: a b } }
      expect:
        - env-from at spec.containers[0].envFrom[0].configMapRef.name
        - env-from at spec.containers[0].envFrom[1].secretRef.name
        - env-from at spec.containers[0].envFrom[2].configMapRef.name
        - env-from at spec.containers[0].envFrom[3].secretRef.name
    - name: an unknown resource, and wrong divisors
      set:
        spec.containers[0].env[0]: { name: A, valueFrom: { resourceFieldRef: { resource: limits.gpu } } }
        spec.containers[0].env[1]: { name: B, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1Mi } } }
        spec.containers[0].env[2]:
          name: C
          valueFrom: { resourceFieldRef: { resource: limits.memory, divisor: 1m } }
      expect:
        - resource-field-ref at spec.containers[0].env[0].valueFrom.resourceFieldRef.resource
        - resource-field-ref at spec.containers[0].env[1].valueFrom.resourceFieldRef.divisor
        - resource-field-ref at spec.containers[0].env[2].valueFrom.resourceFieldRef.divisor
    - name: a resource in a volume, of no container
      set:
        spec.volumes: [{ name: a, downwardAPI: { items: [{ path: a, resourceFieldRef: { resource: limits.cpu } }] } }]
      expect: ["resource-field-ref at spec.volumes[0].downwardAPI.items[0].resourceFieldRef.containerName"]
