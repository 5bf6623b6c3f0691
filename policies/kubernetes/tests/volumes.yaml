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
    - name: mounts, a device and files
      set:
        spec.volumes:
          [
            { name: cache },
            {
              name: disk,
              ephemeral:
                {
                  volumeClaimTemplate:
                    {
                      metadata: { labels: { a: b } },
                      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } },
                    },
                },
            },
            { name: data, persistentVolumeClaim: { claimName: data } },
            {
              name: files,
              projected:
                {
                  defaultMode: 0440,
                  sources:
                    [
                      { configMap: { name: a, items: [{ key: a, path: a/a }] } },
                      { downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] } },
                    ],
                },
            },
          ]
        spec.containers[0].volumeMounts:
          [
            {
              name: cache,
              mountPath: /cache,
              subPath: web,
              mountPropagation: None,
              readOnly: true,
              recursiveReadOnly: Enabled,
            },
          ]
        spec.containers[0].volumeDevices: [{ name: disk, devicePath: /dev/disk }]
    - name: two sources
      set:
        spec.volumes: [{ name: a, emptyDir: {}, secret: { secretName: a } }]
      expect: [{ rule: volume, message: emptyDir and secret cannot be set together. }]
    - name: one name twice
      set:
        spec.volumes: [{ name: a }, { name: a }]
      expect: [volume]
    - name: a misspelt volume
      set:
        spec.volumes: [{ name: cache }]
        spec.containers[0].volumeMounts: [{ name: cahce, mountPath: /a }]
      expect: [{ rule: missing-volume, message: Did you mean "cache"? }]
    - name: a device that is no claim
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeDevices: [{ name: a, devicePath: /dev/a }]
      expect: [missing-volume]
    - name: an absolute subPath
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, subPath: /b }]
      expect: [volume-mount]
    - name: Bidirectional without privileges
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, mountPropagation: Bidirectional }]
      expect: [mount-propagation]
    - name: recursively read-only but writable
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, recursiveReadOnly: Enabled }]
      expect: [recursive-read-only]
    - name: a device that is mounted too
      set:
        spec.volumes: [{ name: a, persistentVolumeClaim: { claimName: a } }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a }]
        spec.containers[0].volumeDevices: [{ name: a, devicePath: /dev/a }]
      expect: [volume-device]
    - name: the claim of an ephemeral volume
      set:
        spec.volumes:
          [
            { name: a, persistentVolumeClaim: { claimName: web-b } },
            {
              name: b,
              ephemeral:
                {
                  volumeClaimTemplate:
                    { spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } },
                },
            },
          ]
      expect: [ephemeral-volume]
    - name: a mode without its zero
      set:
        spec.volumes: [{ name: a, secret: { secretName: a, defaultMode: 644 } }]
      expect: [file-mode]
    - name: a file outside the volume
      set:
        spec.volumes: [{ name: a, configMap: { name: a, items: [{ key: a, path: ../a }] } }]
      expect: [volume-file]
    - name: a token of one minute
      set:
        spec.serviceAccountName: web
        spec.volumes:
          [{ name: a, projected: { sources: [{ serviceAccountToken: { path: token, expirationSeconds: 60 } }] } }]
      expect: [projected-volume]
    - name: a file inside a file
      set:
        spec.volumes: [{ name: a, configMap: { name: a, items: [{ key: a, path: a }, { key: b, path: a/b }] } }]
      expect: [overlapping-files]
    - name: an empty source
      set:
        spec.volumes: [{ name: a, projected: { sources: [{}] } }]
      expect: [empty-projection]
    - name: with its gate off, an image volume is dropped whole
      set:
        spec.volumes[9]: { name: Model, image: {}, emptyDir: {} }
      expect: [feature-gate]
