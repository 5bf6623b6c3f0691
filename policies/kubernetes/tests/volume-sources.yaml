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
    volume:
      apiVersion: v1
      kind: PersistentVolume
      metadata: { name: disk }
      spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi } }
  cases:
    - name: sources that work
      set:
        spec.volumes:
          [
            { name: a, hostPath: { path: /var/log, type: Directory } },
            { name: b, nfs: { server: nas, path: /b } },
            { name: c, csi: { driver: Disk.example.com } },
            { name: d, iscsi: { targetPortal: "nas:3260", iqn: "iqn.2001-04.com.example:d", lun: 0 } },
            { name: e, fc: { targetWWNs: [a], lun: 1 } },
            { name: f, flexVolume: { driver: a, options: { size: big } } },
            { name: g, azureDisk: { diskName: g, diskURI: "https://example.com/g" } },
            { name: h, gcePersistentDisk: { pdName: h } },
          ]
    - name: a CSI PersistentVolume
      object: volume
      set:
        spec.csi: { driver: disk.example.com, volumeHandle: a, nodePublishSecretRef: { name: a, namespace: b } }
    - name: a Secret by the wrong field
      set:
        spec.volumes: [{ name: a, secret: {} }]
      expect: [{ rule: pod-volume-source, path: "spec.volumes[0].secret.secretName" }]
    - name: an image on 1.34
      set:
        spec.volumes: [{ name: a, image: {} }]
      expect: [feature-gate]
    - name: an image
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: { reference: "models:1" } }]
    - name: an image with no reference
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: {} }]
      expect: [image-volume]
    - name: a host path that steps back
      set:
        spec.volumes: [{ name: a, hostPath: { path: /var/../etc } }]
      expect: [host-path]
    - name: an unknown host path type
      set:
        spec.volumes: [{ name: a, hostPath: { path: /a, type: Folder } }]
      expect: [host-path-type]
    - name: a driver with a slash
      set:
        spec.volumes: [{ name: a, csi: { driver: example.com/disk } }]
      expect: [csi-volume]
    - name: no volume handle
      object: volume
      set:
        spec.csi.driver: disk.example.com
      expect: [csi-persistent-volume]
    - name: a relative export
      set:
        spec.volumes: [{ name: a, nfs: { server: nas, path: data } }]
      expect: [nfs-volume]
    - name: a malformed IQN
      set:
        spec.volumes: [{ name: a, iscsi: { targetPortal: nas, iqn: iqn.example, lun: 0 } }]
      expect: [iscsi-volume]
    - name: targets with no LUN
      set:
        spec.volumes: [{ name: a, fc: { targetWWNs: [a] } }]
      expect: [fibre-channel-volume]
    - name: a reserved option
      set:
        spec.volumes: [{ name: a, flexVolume: { driver: a, options: { kubernetes.io/fsType: ext4 } } }]
      expect: [flex-volume]
    - name: a managed disk with a URL
      set:
        spec.volumes: [{ name: a, azureDisk: { kind: Managed, diskName: a, diskURI: "https://example.com/a" } }]
      expect: [azure-disk]
    - name: no volume ID
      set:
        spec.volumes: [{ name: a, awsElasticBlockStore: { volumeID: "" } }]
      expect: [vendor-volume]
    - name: a Secret with no namespace
      object: volume
      set:
        spec.cinder: { volumeID: a, secretRef: { name: a } }
      expect: [volume-secret-namespace]
    - name: a repository
      set:
        spec.volumes: [{ name: a, gitRepo: { repository: a } }]
      expect: [retired-volume-plugin]
    - name: a repository cloned outside
      set:
        spec.volumes: [{ name: a, gitRepo: { repository: a, directory: /src } }]
      expect: [git-volume, retired-volume-plugin]
    - name: Ceph before it was deprecated
      kubernetes: "1.27"
      set:
        spec.volumes: [{ name: a, cephfs: { monitors: [a] } }]
