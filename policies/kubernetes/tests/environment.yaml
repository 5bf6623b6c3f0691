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
      expect: [env-name]
    - name: a leading digit on 1.31
      kubernetes: "1.31"
      set:
        spec.containers[0].env: [{ name: 1st }]
      expect: [env-name]
    - name: a value and a source
      set:
        spec.containers[0].env: [{ name: A, value: a, valueFrom: { secretKeyRef: { name: a, key: a } } }]
      expect: [env-source]
    - name: a key with a slash
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { secretKeyRef: { name: a, key: a/b } } }]
      expect: [env-key]
    - name: a file
      kubernetes: "1.35"
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: env, path: a, key: A } } }]
        spec.volumes: [{ name: env }]
    - name: a file in no volume
      kubernetes: "1.35"
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fileKeyRef: { volumeName: env, path: a, key: A } } }]
      expect: [env-file]
    - name: envFrom with no source
      set:
        spec.containers[0].envFrom: [{ prefix: A }]
      expect: [env-from]
    - name: one name twice
      set:
        spec.containers[0].env: [{ name: A, value: a }, { name: A, value: b }]
      expect: [{ rule: repeated-env, path: "spec.containers[0].env[1].name" }]
    - name: a value that builds on the last
      set:
        spec.containers[0].env: [{ name: A, value: a }, { name: A, value: "$(A):b" }]
    - name: a misspelt field
      set:
        spec.containers[0].env: [{ name: IP, valueFrom: { fieldRef: { fieldPath: status.podIp } } }]
      expect: [{ rule: field-ref, message: Did you mean "status.podIP"? }]
    - name: all labels in a variable
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { fieldRef: { fieldPath: metadata.labels } } }]
      expect: [field-ref]
    - name: CPU in mebibytes
      set:
        spec.containers[0].env: [{ name: A, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1Mi } } }]
      expect: [resource-field-ref]
