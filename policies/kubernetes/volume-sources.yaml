apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: pod-volume-source
      reason: The kubelet must know what to mount.
      each: Volume
      fields:
        configMap.name, secret.secretName, persistentVolumeClaim.claimName, ephemeral.volumeClaimTemplate:
          { required: true }
        emptyDir.sizeLimit: { min: 0 }

    - name: image-volume
      reason: The kubelet pulls it as it does a container's image.
      each: ImageVolumeSource
      kubernetes: ">=1.35"
      checks:
        - fields:
            pullPolicy: { enum: [Always, IfNotPresent, Never] }
        - when: variables.isPod
          fields:
            reference: { required: true }

    - name: host-path
      reason: Policies compare these paths as text.
      each: [HostPathVolumeSource, LocalVolumeSource]
      fields:
        path: { required: true, format: descending-path }

    - name: host-path-type
      reason: The kubelet checks the path against its type.
      each: HostPathVolumeSource
      fields:
        type: { enum: ["", Directory, DirectoryOrCreate, File, FileOrCreate, Socket, CharDevice, BlockDevice] }

    - name: csi-volume
      reason: The kubelet finds a driver by its name.
      each: CSIVolumeSource
      fields:
        driver: { required: true, format: driver-name }
        nodePublishSecretRef.name: { required: true, format: dns-subdomain }

    - name: csi-persistent-volume
      reason: The driver needs the volume's handle, and Secrets that can exist.
      each: CSIPersistentVolumeSource
      checks:
        - fields:
            driver: { required: true, format: driver-name }
            volumeHandle: { required: true }
        - each: [controllerPublishSecretRef, controllerExpandSecretRef, nodePublishSecretRef, nodeExpandSecretRef]
          fields:
            name: { required: true, format: dns-subdomain }
            namespace: { required: true, format: dns-label }

    - name: nfs-volume
      reason: An export is a server and an absolute path.
      each: NFSVolumeSource
      checks:
        - fields:
            server: { required: true }
        - require: self.path.startsWith('/')
          at: path
          message: ${quote(self.path)} is not an absolute path.
          fix: Start it with /.

    - name: iscsi-volume
      reason: The node logs in to the target with these names.
      each: [ISCSIVolumeSource, ISCSIPersistentVolumeSource]
      checks:
        - fields:
            targetPortal, iqn: { required: true }
            lun: { min: 0, max: 255 }
        - each: [iqn, initiatorName]
          require: >-
            self.startsWith('iqn') && self.matches(r'iqn\.\d{4}-\d{2}\.[-.a-zA-Z0-9]+:[^,;*&$|\s]+$') ||
            self.matches('^(eui.[a-zA-Z0-9]{16}|naa.[a-zA-Z0-9]{32})$')
          message: ${quote(self)} is not an iSCSI name.
          fix: Write a name such as iqn.2001-04.com.example:disk1, or an eui. or naa. name.
        - when: has(self.chapAuthDiscovery) || has(self.chapAuthSession)
          fields:
            secretRef: { required: true }
        - when: has(self.initiatorName)
          variables:
            volumeName: "enclosing.Volume != null ? enclosing.Volume.name : object.metadata.?name.orValue('')"
          require: variables.volumeName.size() + self.targetPortal.byteSize() < 64
          at: targetPortal
          message: With initiatorName, the volume's name and targetPortal can have at most 63 characters together.
          fix: Shorten the name.

    - name: fibre-channel-volume
      reason: A disk is found by its targets and its LUN, or by its identifiers.
      each: FCVolumeSource
      checks:
        - fields:
            .: { exactlyOne: [targetWWNs, wwids] }
        - when: has(self.targetWWNs)
          fields:
            lun: { required: true, min: 0, max: 255 }

    - name: flex-volume
      reason: The kubelet passes options of its own under the domains of Kubernetes.
      each: [FlexVolumeSource, FlexPersistentVolumeSource]
      checks:
        - fields:
            driver: { required: true }
        - each: options[]
          require: "!key.matches('(?i)^([^/]*[.])?(kubernetes|k8s)[.]io(/|$)')"
          message: The domain of the option ${quote(key)} is reserved.
          fix: Use a domain of your own.

    - name: azure-disk
      reason: The kind of a disk decides the form of its address.
      each: AzureDiskVolumeSource
      checks:
        - fields:
            diskName: { required: true }
            cachingMode: { enum: [None, ReadOnly, ReadWrite] }
            kind: { enum: [Shared, Dedicated, Managed] }
        - require: "self.diskURI.startsWith(self.kind == 'Managed' ? '/subscriptions/' : 'https://')"
          at: diskURI
          message: This is not the address of a ${self.kind} disk.
          fix: That of a Managed disk starts with /subscriptions/, and any other with https://.

    - name: vendor-volume
      reason: Each plugin needs these fields to find its disk.
      each: [Volume, PersistentVolumeSpec]
      checks:
        - each: [awsElasticBlockStore, cinder, portworxVolume]
          fields: { volumeID: { required: true } }
        - each: [awsElasticBlockStore, gcePersistentDisk]
          fields: { partition: { min: 0, max: 255 } }
        - each: gcePersistentDisk
          fields: { pdName: { required: true } }
        - each: azureFile
          fields: { "secretName, shareName": { required: true } }
        - each: [cephfs, rbd]
          fields: { monitors: { required: true } }
        - each: rbd
          fields: { image: { required: true } }
        - each: [cinder.secretRef, storageos.secretRef]
          fields: { name: { required: true } }
        - each: flocker
          fields:
            .: { exactlyOne: [datasetName, datasetUUID] }
            datasetName: { pattern: "^[^/]*$" }
        - each: glusterfs
          fields: { "endpoints, path": { required: true } }
        - each: photonPersistentDisk
          fields: { pdID: { required: true } }
        - each: quobyte
          fields:
            registry: { required: true, pattern: '^((\[[^\[\],]*\]|[^:\[\],]*):[^:\[\],]*(,|$))+$' }
            volume: { required: true }
            tenant: { maxSize: 64 }
        - each: scaleIO
          fields: { "gateway, system, volumeName": { required: true } }
        - each: storageos
          fields:
            volumeName: { required: true, format: dns-label }
            volumeNamespace: { format: dns-label }
        - each: vsphereVolume
          fields: { volumePath: { required: true } }

    - name: volume-secret-namespace
      reason: A PersistentVolume has no namespace of its own to look in.
      each: PersistentVolumeSpec
      fields:
        cinder.secretRef.namespace, storageos.secretRef.namespace, iscsi.secretRef.name: { required: true }
        azureFile.secretNamespace: { minSize: 1 }
        glusterfs.endpointsNamespace: { format: dns-label }

    - name: git-volume
      reason: The repository is cloned inside the volume.
      each: GitRepoVolumeSource
      fields:
        repository: { required: true }
        directory: { format: relative-path }

    - name: retired-volume-plugin
      reason: The API still takes these volumes, but their code has left the kubelet or soon will.
      action: warn
      each:
        - CephFSVolumeSource
        - CephFSPersistentVolumeSource
        - FlockerVolumeSource
        - GitRepoVolumeSource
        - GlusterfsVolumeSource
        - GlusterfsPersistentVolumeSource
        - PhotonPersistentDiskVolumeSource
        - QuobyteVolumeSource
        - RBDVolumeSource
        - RBDPersistentVolumeSource
        - ScaleIOVolumeSource
        - ScaleIOPersistentVolumeSource
        - StorageOSVolumeSource
        - StorageOSPersistentVolumeSource
      variables:
        deprecated: >-
          {'gitRepo': 11, 'photonPersistentDisk': 11, 'scaleIO': 16, 'flocker': 22, 'quobyte': 22, 'storageos': 22,
           'glusterfs': 25, 'cephfs': 28, 'rbd': 28}[key]
      require: release < variables.deprecated
      message: ${key} volumes are deprecated since Kubernetes 1.${variables.deprecated}.
      fix: "Use ${key == 'gitRepo' ? 'an init container that clones into an emptyDir' : 'a CSI driver'}."
