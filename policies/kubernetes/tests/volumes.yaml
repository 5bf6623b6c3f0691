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
      expect: [{ rule: volume, path: "spec.volumes[0]", message: emptyDir and secret cannot be set together. }]
    - name: one name twice
      set:
        spec.volumes: [{ name: a }, { name: a }]
      expect: ["volume at spec.volumes[1].name"]
    - name: a misspelt volume
      set:
        spec.volumes: [{ name: cache }]
        spec.containers[0].volumeMounts: [{ name: cahce, mountPath: /a }]
      expect:
        - { rule: missing-volume, path: "spec.containers[0].volumeMounts[0].name", message: 'Did you mean "cache"?' }
    - name: a device that is no claim
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeDevices: [{ name: a, devicePath: /dev/a }]
      expect: ["missing-volume at spec.containers[0].volumeDevices[0].name"]
    - name: an absolute subPath
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, subPath: /b }]
      expect: ["volume-mount at spec.containers[0].volumeMounts[0].subPath"]
    - name: Bidirectional without privileges
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, mountPropagation: Bidirectional }]
      expect: ["mount-propagation at spec.containers[0].volumeMounts[0].mountPropagation"]
    - name: recursively read-only but writable
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, recursiveReadOnly: Enabled }]
      expect: ["recursive-read-only at spec.containers[0].volumeMounts[0].recursiveReadOnly"]
    - name: a device that is mounted too
      set:
        spec.volumes: [{ name: a, persistentVolumeClaim: { claimName: a } }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a }]
        spec.containers[0].volumeDevices: [{ name: a, devicePath: /dev/a }]
      expect: ["volume-device at spec.containers[0].volumeDevices[0]"]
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
      expect: ["ephemeral-volume at spec.volumes[0].persistentVolumeClaim.claimName"]
    - name: a mode without its zero
      set:
        spec.volumes: [{ name: a, secret: { secretName: a, defaultMode: 644 } }]
      expect: ["file-mode at spec.volumes[0].secret.defaultMode"]
    - name: a file outside the volume
      set:
        spec.volumes: [{ name: a, configMap: { name: a, items: [{ key: a, path: ../a }] } }]
      expect: ["volume-file at spec.volumes[0].configMap.items[0].path"]
    - name: a token of one minute
      set:
        spec.serviceAccountName: web
        spec.volumes:
          [{ name: a, projected: { sources: [{ serviceAccountToken: { path: token, expirationSeconds: 60 } }] } }]
      expect: ["projected-volume at spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds"]
    - name: a file inside a file
      set:
        spec.volumes: [{ name: a, configMap: { name: a, items: [{ key: a, path: a }, { key: b, path: a/b }] } }]
      expect: ["overlapping-files at spec.volumes[0].configMap"]
    - name: an empty source
      set:
        spec.volumes: [{ name: a, projected: { sources: [{}] } }]
      expect: ["empty-projection at spec.volumes[0].projected.sources[0]"]
    - name: with its gate off, an image volume is dropped whole
      set:
        spec.volumes[9]: { name: Model, image: {}, emptyDir: {} }
      expect: ["feature-gate at spec.volumes[0].image"]
    - name: volumes with no name and a malformed one
      set:
        spec.volumes: [{ emptyDir: {} }, { name: a b }]
      expect:
        - volume at spec.volumes[0].name
        - volume at spec.volumes[1].name
    - name: mounts with missing, malformed and repeated paths
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts:
          - { name: a }
          - { name: a, mountPath: /a, subPathExpr: /a }
          - { name: a, mountPath: /a, mountPropagation: Both, recursiveReadOnly: Always }
      expect:
        - volume-mount at spec.containers[0].volumeMounts[0].mountPath
        - volume-mount at spec.containers[0].volumeMounts[1].subPathExpr
        - volume-mount at spec.containers[0].volumeMounts[2].mountPath
        - volume-mount at spec.containers[0].volumeMounts[2].mountPropagation
        - volume-mount at spec.containers[0].volumeMounts[2].recursiveReadOnly
    - name: a mount with two kinds of subpath
      set:
        spec.volumes: [{ name: a }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, subPath: a, subPathExpr: a }]
      expect: ["volume-mount at spec.containers[0].volumeMounts[0]"]
    - name: devices with missing, malformed and repeated parts
      set:
        spec.volumes:
          - { name: a, persistentVolumeClaim: { claimName: a } }
          - { name: b, persistentVolumeClaim: { claimName: b } }
        spec.containers[0].volumeDevices: [{ name: a }, { name: a, devicePath: /dev/../a }]
        spec.initContainers[0]:
          name: init
          image: a
          volumeDevices: [{ name: a, devicePath: /dev/a }, { name: b, devicePath: /dev/a }]
      expect:
        - volume-device at spec.containers[0].volumeDevices[0].devicePath
        - volume-device at spec.containers[0].volumeDevices[1].devicePath
        - volume-device at spec.containers[0].volumeDevices[1].name
        - volume-device at spec.initContainers[0].volumeDevices[1].devicePath
    - name: no room for the name of an ephemeral claim
      set:
        metadata.name: a
        spec.volumes[0].name: scratch
        spec.volumes[0].ephemeral.volumeClaimTemplate.spec:
          accessModes: [ReadWriteOnce]
          resources: { requests: { storage: 1Gi } }
      repeat:
        metadata.name: 250
      expect:
        - name-with-dots at metadata.name
        - ephemeral-volume at spec.volumes[0].ephemeral
    - name: an ephemeral claim with a source in a malformed namespace
      set:
        spec.volumes[0].name: scratch
        spec.volumes[0].ephemeral.volumeClaimTemplate.spec:
          accessModes: [ReadWriteOnce]
          resources: { requests: { storage: 1Gi } }
          dataSourceRef: { kind: PersistentVolumeClaim, name: a, namespace: a b }
      expect: ["claim-source at spec.volumes[0].ephemeral.volumeClaimTemplate.spec.dataSourceRef.namespace"]
    - name: files that are empty or outside the volume
      set:
        spec.volumes[0]: { name: a, configMap: { name: a, items: [{}] } }
        spec.volumes[1]: { name: b, downwardAPI: { items: [{}, { path: /a, fieldRef: { fieldPath: metadata.name } }] } }
      expect:
        - volume-file at spec.volumes[0].configMap.items[0].key
        - volume-file at spec.volumes[0].configMap.items[0].path
        - overlapping-files at spec.volumes[1].downwardAPI
        - volume-file at spec.volumes[1].downwardAPI.items[0]
        - volume-file at spec.volumes[1].downwardAPI.items[0].path
        - volume-file at spec.volumes[1].downwardAPI.items[1].path
    - name: projections that name nothing
      set:
        spec.volumes:
          - { name: a, projected: { sources: [{ configMap: {} }, { secret: {} }, { serviceAccountToken: {} }] } }
      expect:
        - projected-volume at spec.volumes[0].projected.sources[0].configMap.name
        - projected-volume at spec.volumes[0].projected.sources[1].secret.name
        - projected-volume at spec.volumes[0].projected.sources[2].serviceAccountToken.path
    - name: a token outside the volume that lasts too long
      set:
        spec.volumes[0].name: a
        spec.volumes[0].projected.sources: [{ serviceAccountToken: { path: ../token, expirationSeconds: 4294967297 } }]
      expect:
        - projected-volume at spec.volumes[0].projected.sources[0].serviceAccountToken.expirationSeconds
        - projected-volume at spec.volumes[0].projected.sources[0].serviceAccountToken.path
    - name: two sources in one projection
      set:
        spec.volumes: [{ name: a, projected: { sources: [{ configMap: { name: a }, secret: { name: a } }] } }]
      expect: ["projected-volume at spec.volumes[0].projected.sources[0]"]
    - name: two projected files at one path
      set:
        spec.volumes[0].name: a
        spec.volumes[0].projected.sources:
          - { configMap: { name: a, items: [{ key: a, path: a }] } }
          - { secret: { name: a, items: [{ key: a, path: a }] } }
      expect:
        - overlapping-files at spec.volumes[0].projected
        - projected-volume at spec.volumes[0].projected.sources[1].secret.items[0].path
