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
      expect: ["pod-volume-source at spec.volumes[0].secret.secretName"]
    - name: an image on 1.34
      set:
        spec.volumes: [{ name: a, image: {} }]
      expect: ["feature-gate at spec.volumes[0].image"]
    - name: an image
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: { reference: "models:1" } }]
    - name: an image with no reference
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: {} }]
      expect: ["image-volume at spec.volumes[0].image.reference"]
    - name: a host path that steps back
      set:
        spec.volumes: [{ name: a, hostPath: { path: /var/../etc } }]
      expect: ["host-path at spec.volumes[0].hostPath.path"]
    - name: an unknown host path type
      set:
        spec.volumes: [{ name: a, hostPath: { path: /a, type: Folder } }]
      expect: ["host-path-type at spec.volumes[0].hostPath.type"]
    - name: a driver with a slash
      set:
        spec.volumes: [{ name: a, csi: { driver: example.com/disk } }]
      expect: ["csi-volume at spec.volumes[0].csi.driver"]
    - name: no volume handle
      object: volume
      set:
        spec.csi.driver: disk.example.com
      expect: [csi-persistent-volume at spec.csi.volumeHandle]
    - name: a relative export
      set:
        spec.volumes: [{ name: a, nfs: { server: nas, path: data } }]
      expect: ["nfs-volume at spec.volumes[0].nfs.path"]
    - name: a malformed IQN
      set:
        spec.volumes: [{ name: a, iscsi: { targetPortal: nas, iqn: iqn.example, lun: 0 } }]
      expect: ["iscsi-volume at spec.volumes[0].iscsi.iqn"]
    - name: targets with no LUN
      set:
        spec.volumes: [{ name: a, fc: { targetWWNs: [a] } }]
      expect: ["fibre-channel-volume at spec.volumes[0].fc.lun"]
    - name: a reserved option
      set:
        spec.volumes: [{ name: a, flexVolume: { driver: a, options: { kubernetes.io/fsType: ext4 } } }]
      expect: ['flex-volume at spec.volumes[0].flexVolume.options["kubernetes.io/fsType"]']
    - name: a managed disk with a URL
      set:
        spec.volumes: [{ name: a, azureDisk: { kind: Managed, diskName: a, diskURI: "https://example.com/a" } }]
      expect: ["azure-disk at spec.volumes[0].azureDisk.diskURI"]
    - name: no volume ID
      set:
        spec.volumes: [{ name: a, awsElasticBlockStore: { volumeID: "" } }]
      expect: ["vendor-volume at spec.volumes[0].awsElasticBlockStore.volumeID"]
    - name: a Secret with no namespace
      object: volume
      set:
        spec.cinder: { volumeID: a, secretRef: { name: a } }
      expect: [volume-secret-namespace at spec.cinder.secretRef.namespace]
    - name: a repository
      set:
        spec.volumes: [{ name: a, gitRepo: { repository: a } }]
      expect: ["retired-volume-plugin at spec.volumes[0].gitRepo"]
    - name: a repository cloned outside
      set:
        spec.volumes: [{ name: a, gitRepo: { repository: a, directory: /src } }]
      expect:
        - git-volume at spec.volumes[0].gitRepo.directory
        - retired-volume-plugin at spec.volumes[0].gitRepo
    - name: Ceph before it was deprecated
      kubernetes: "1.27"
      set:
        spec.volumes: [{ name: a, cephfs: { monitors: [a] } }]
    - name: sources that name nothing
      set:
        spec.volumes:
          - { name: a, configMap: {} }
          - { name: b, persistentVolumeClaim: {} }
          - { name: c, ephemeral: {} }
          - { name: d, hostPath: {} }
          - { name: e, csi: { nodePublishSecretRef: {} } }
          - { name: f, nfs: { path: /f } }
          - { name: g, fc: {} }
          - { name: h, flexVolume: {} }
          - { name: i, gitRepo: {} }
      expect:
        - pod-volume-source at spec.volumes[0].configMap.name
        - pod-volume-source at spec.volumes[1].persistentVolumeClaim.claimName
        - pod-volume-source at spec.volumes[2].ephemeral.volumeClaimTemplate
        - host-path at spec.volumes[3].hostPath.path
        - csi-volume at spec.volumes[4].csi.driver
        - csi-volume at spec.volumes[4].csi.nodePublishSecretRef.name
        - nfs-volume at spec.volumes[5].nfs.server
        - fibre-channel-volume at spec.volumes[6].fc
        - flex-volume at spec.volumes[7].flexVolume.driver
        - git-volume at spec.volumes[8].gitRepo.repository
        - retired-volume-plugin at spec.volumes[8].gitRepo
    - name: a negative size, and a malformed Secret
      set:
        spec.volumes:
          - { name: a, emptyDir: { sizeLimit: -1 } }
          - { name: b, csi: { driver: a, nodePublishSecretRef: { name: a b } } }
      expect:
        - pod-volume-source at spec.volumes[0].emptyDir.sizeLimit
        - csi-volume at spec.volumes[1].csi.nodePublishSecretRef.name
    - name: an image with an unknown pull policy
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: { reference: "models:1", pullPolicy: Daily } }]
      expect: ["image-volume at spec.volumes[0].image.pullPolicy"]
    - name: a CSI volume with no driver and an empty Secret
      object: volume
      set:
        spec.csi: { volumeHandle: a, nodePublishSecretRef: {} }
      expect:
        - csi-persistent-volume at spec.csi.driver
        - csi-persistent-volume at spec.csi.nodePublishSecretRef.name
        - csi-persistent-volume at spec.csi.nodePublishSecretRef.namespace
    - name: a CSI volume with malformed names
      object: volume
      set:
        spec.csi: { driver: a b, volumeHandle: a, nodePublishSecretRef: { name: a b, namespace: a.b } }
      expect:
        - csi-persistent-volume at spec.csi.driver
        - csi-persistent-volume at spec.csi.nodePublishSecretRef.name
        - csi-persistent-volume at spec.csi.nodePublishSecretRef.namespace
    - name: iSCSI with no target and no Secret
      set:
        spec.volumes: [{ name: a, iscsi: { lun: -1, chapAuthSession: true } }]
      expect:
        - iscsi-volume at spec.volumes[0].iscsi.targetPortal
        - iscsi-volume at spec.volumes[0].iscsi.iqn
        - iscsi-volume at spec.volumes[0].iscsi.iqn
        - iscsi-volume at spec.volumes[0].iscsi.secretRef
        - iscsi-volume at spec.volumes[0].iscsi.lun
    - name: LUNs out of range
      set:
        spec.volumes:
          - { name: a, iscsi: { targetPortal: nas, iqn: "iqn.2001-04.com.example:d", lun: 256 } }
          - { name: b, fc: { targetWWNs: [a], lun: -1 } }
          - { name: c, fc: { targetWWNs: [a], lun: 256 } }
      expect:
        - iscsi-volume at spec.volumes[0].iscsi.lun
        - fibre-channel-volume at spec.volumes[1].fc.lun
        - fibre-channel-volume at spec.volumes[2].fc.lun
    - name: an initiator with a long portal
      set:
        spec.volumes[0]:
          name: a
          iscsi: { targetPortal: a, iqn: eui.0123456789abcdef, initiatorName: eui.0123456789abcdef }
      repeat:
        spec.volumes[0].iscsi.targetPortal: 63
      expect: ["iscsi-volume at spec.volumes[0].iscsi.targetPortal"]
    - name: an Azure disk with no name, and unknown modes
      set:
        spec.volumes: [{ name: a, azureDisk: { diskURI: "https://example.com/a", cachingMode: Write, kind: Local } }]
      expect:
        - azure-disk at spec.volumes[0].azureDisk.diskName
        - azure-disk at spec.volumes[0].azureDisk.cachingMode
        - azure-disk at spec.volumes[0].azureDisk.kind
    - name: vendors' volumes that name nothing
      set:
        spec.volumes:
          - { name: a, gcePersistentDisk: { partition: -1 } }
          - { name: b, azureFile: {} }
          - { name: c, rbd: {} }
          - { name: d, flocker: {} }
          - { name: e, glusterfs: {} }
          - { name: f, photonPersistentDisk: {} }
          - { name: g, quobyte: { volume: a } }
          - { name: h, scaleIO: {} }
          - { name: i, storageos: { secretRef: {} } }
          - { name: j, vsphereVolume: {} }
          - { name: k, quobyte: { registry: "a:1" } }
      expect:
        - vendor-volume at spec.volumes[0].gcePersistentDisk.pdName
        - vendor-volume at spec.volumes[0].gcePersistentDisk.partition
        - vendor-volume at spec.volumes[1].azureFile.secretName
        - vendor-volume at spec.volumes[1].azureFile.shareName
        - vendor-volume at spec.volumes[2].rbd.monitors
        - vendor-volume at spec.volumes[2].rbd.image
        - retired-volume-plugin at spec.volumes[2].rbd
        - vendor-volume at spec.volumes[3].flocker
        - retired-volume-plugin at spec.volumes[3].flocker
        - vendor-volume at spec.volumes[4].glusterfs.endpoints
        - vendor-volume at spec.volumes[4].glusterfs.path
        - retired-volume-plugin at spec.volumes[4].glusterfs
        - vendor-volume at spec.volumes[5].photonPersistentDisk.pdID
        - retired-volume-plugin at spec.volumes[5].photonPersistentDisk
        - vendor-volume at spec.volumes[6].quobyte.registry
        - retired-volume-plugin at spec.volumes[6].quobyte
        - vendor-volume at spec.volumes[7].scaleIO.gateway
        - vendor-volume at spec.volumes[7].scaleIO.system
        - vendor-volume at spec.volumes[7].scaleIO.volumeName
        - retired-volume-plugin at spec.volumes[7].scaleIO
        - vendor-volume at spec.volumes[8].storageos.volumeName
        - retired-volume-plugin at spec.volumes[8].storageos
        - vendor-volume at spec.volumes[8].storageos.secretRef.name
        - vendor-volume at spec.volumes[9].vsphereVolume.volumePath
        - vendor-volume at spec.volumes[10].quobyte.volume
        - retired-volume-plugin at spec.volumes[10].quobyte
    - name: vendors' volumes with malformed parts
      set:
        spec.volumes:
          - { name: a, awsElasticBlockStore: { volumeID: a, partition: 256 } }
          - { name: b, flocker: { datasetName: a/b } }
          - { name: c, quobyte: { registry: a, volume: a } }
          - { name: d, quobyte: { registry: "a:1", volume: a, tenant: a } }
          - { name: e, storageos: { volumeName: a b, volumeNamespace: a b } }
      repeat:
        spec.volumes[3].quobyte.tenant: 65
      expect:
        - vendor-volume at spec.volumes[0].awsElasticBlockStore.partition
        - retired-volume-plugin at spec.volumes[1].flocker
        - vendor-volume at spec.volumes[1].flocker.datasetName
        - retired-volume-plugin at spec.volumes[2].quobyte
        - vendor-volume at spec.volumes[2].quobyte.registry
        - retired-volume-plugin at spec.volumes[3].quobyte
        - vendor-volume at spec.volumes[3].quobyte.tenant
        - retired-volume-plugin at spec.volumes[4].storageos
        - vendor-volume at spec.volumes[4].storageos.volumeName
        - vendor-volume at spec.volumes[4].storageos.volumeNamespace
    - name: a StorageOS Secret with no namespace
      object: volume
      set:
        spec.storageos: { volumeName: a, secretRef: { name: a } }
      expect: [retired-volume-plugin at spec.storageos, volume-secret-namespace at spec.storageos.secretRef.namespace]
    - name: an iSCSI Secret with no name
      object: volume
      set:
        spec.iscsi: { targetPortal: nas, iqn: eui.0123456789abcdef, secretRef: {} }
      expect: [volume-secret-namespace at spec.iscsi.secretRef.name]
    - name: an empty namespace for an Azure Secret
      object: volume
      set:
        spec.azureFile: { secretName: a, shareName: a, secretNamespace: "" }
      expect: [volume-secret-namespace at spec.azureFile.secretNamespace]
    - name: a malformed namespace for Gluster endpoints
      object: volume
      set:
        spec.glusterfs: { endpoints: a, path: a, endpointsNamespace: a.b }
      expect: [retired-volume-plugin at spec.glusterfs, volume-secret-namespace at spec.glusterfs.endpointsNamespace]
