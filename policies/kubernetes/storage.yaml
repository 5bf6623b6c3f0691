apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: access-modes
      reason: A claim binds to a volume that has its modes.
      each: [PersistentVolumeClaimSpec, PersistentVolumeSpec]
      checks:
        - fields:
            accessModes: { required: true }
            accessModes[]: { enum: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany, ReadWriteOncePod] }
            volumeMode: { enum: [Filesystem, Block] }
        - each: accessModes
          require: "!('ReadWriteOncePod' in self) || self.distinct().size() == 1"
          message: ReadWriteOncePod cannot be used with another mode.
          fix: Keep one of them.
        - each: [storageClassName, volumeAttributesClassName]
          when: self != ''
          fields:
            .: { format: dns-subdomain }

    - name: claim-size
      reason: The provisioner must know how much to make.
      each: PersistentVolumeClaimSpec
      require: sign(quantity(self.resources.?requests.?storage.orValue('0'))) > 0
      at: resources.requests.storage
      message: A claim must ask for some storage.
      fix: Set resources.requests.storage to a size such as 1Gi.

    - name: claim-source
      reason: dataSource and dataSourceRef are two names for one object.
      each: PersistentVolumeClaimSpec
      checks:
        - each: [dataSource, dataSourceRef]
          fields:
            kind, name: { required: true }
        - each: [dataSource, dataSourceRef]
          when: key == 'dataSourceRef' || !has(enclosing.PersistentVolumeClaimSpec.dataSourceRef)
          require: >-
            self.?apiGroup.orValue('') == '' ? self.kind == 'PersistentVolumeClaim' : self.apiGroup.hasFormat('dns-subdomain')
          at: apiGroup
          message: A source other than a PersistentVolumeClaim needs the name of its API group.
          fix: Set apiGroup, without a version, as in snapshot.storage.k8s.io.
        - fields:
            dataSourceRef.namespace: { pattern: "^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$" }
        - when: has(self.dataSource) && has(self.dataSourceRef)
          variables:
            isSame: "['apiGroup', 'kind', 'name'].all(field, dyn(self.dataSource)[?field] == dyn(self.dataSourceRef)[?field])"
          require: variables.isSame && self.dataSourceRef.?namespace.orValue('') == ''
          at: dataSource
          message: dataSource and dataSourceRef differ.
          fix: Keep only dataSourceRef.

    - name: claim-update
      reason: The volume was made, or chosen, for the old claim.
      each: PersistentVolumeClaim
      operations: [UPDATE]
      when: object.kind == 'PersistentVolumeClaim'
      variables:
        annotation: "'volume.beta.kubernetes.io/storage-class'"
        oldClass: oldSelf.metadata.?annotations[?variables.annotation]
        class: self.metadata.?annotations[?variables.annotation]
        size: quantity(self.spec.resources.?requests.?storage.orValue('0'))
        oldSize: quantity(oldSelf.spec.resources.?requests.?storage.orValue('0'))
        # Only an object from a cluster tells. One that was applied from a file is taken to have been bound since.
        isBound: "!has(oldSelf.metadata.resourceVersion) || oldSelf.status.phase == 'Bound'"
      checks:
        - fields:
            spec:
              { immutableExcept: [resources.requests.storage, volumeAttributesClassName, volumeName, storageClassName] }
        - when: has(oldSelf.spec.volumeName)
          fields:
            spec.volumeName: { immutable: true }
        - when: has(oldSelf.spec.storageClassName) || variables.oldClass.hasValue() && variables.oldClass != self.spec.?storageClassName
          fields:
            spec.storageClassName: { immutable: true }
        - variables:
            isMovedToField: >-
              !variables.class.hasValue() && !has(oldSelf.spec.storageClassName) &&
              variables.oldClass == self.spec.?storageClassName
          require: variables.class.orValue('') == variables.oldClass.orValue('') || variables.isMovedToField
          at: metadata.annotations["volume.beta.kubernetes.io/storage-class"]
          message: The storage class of a claim cannot change.
          fix: Keep the old annotation, or move its value to storageClassName.
        - when: "!variables.isBound"
          fields:
            spec.resources.requests.storage, spec.volumeAttributesClassName: { immutable: true }
          message: This can only change once the claim is bound.
        - when: variables.isBound && variables.size.isLessThan(variables.oldSize)
          # From 1.32 a growth that failed can be taken back, but not below what the volume has.
          variables:
            capacity: oldSelf.status.?capacity.?storage
          require: release >= 32 && variables.capacity.hasValue() && variables.size.isGreaterThan(quantity(variables.capacity.value()))
          at: spec.resources.requests.storage
          message: A claim cannot shrink.
          fix: Keep the old size, or copy the data to a new claim.

    - name: persistent-volume
      reason: A volume has one source, and a size by which claims find it.
      each: PersistentVolumeSpec
      checks:
        - fields:
            .:
              exactlyOne:
                [
                  csi,
                  nfs,
                  local,
                  hostPath,
                  iscsi,
                  fc,
                  awsElasticBlockStore,
                  azureDisk,
                  azureFile,
                  cephfs,
                  cinder,
                  flexVolume,
                  flocker,
                  gcePersistentDisk,
                  glusterfs,
                  photonPersistentDisk,
                  portworxVolume,
                  quobyte,
                  rbd,
                  scaleIO,
                  storageos,
                  vsphereVolume,
                ]
            persistentVolumeReclaimPolicy: { enum: [Retain, Delete, Recycle] }
            nodeAffinity.required: { required: true }
        - when: object.kind == 'PersistentVolume'
          require: self.?capacity.?storage.hasValue() && self.capacity.size() == 1 && sign(quantity(self.capacity.storage)) > 0
          at: capacity
          message: capacity must hold storage, more than zero, and nothing else.
          fix: Set capacity.storage to a size such as 10Gi.
        - require: "!has(self.local) || has(self.nodeAffinity)"
          at: nodeAffinity
          message: A local volume must say which node it is on.
          fix: Add nodeAffinity.required.
        - when: has(self.hostPath) && self.persistentVolumeReclaimPolicy == 'Recycle'
          require: "!self.hostPath.path.matches('^(/[.]?)+$')"
          at: persistentVolumeReclaimPolicy
          message: Recycle would erase the node's root.
          fix: Use Retain.
        - when: has(self.volumeAttributesClassName)
          fields:
            volumeAttributesClassName, csi: { required: true }

    - name: mount-options-annotation
      reason: Only some of the built-in plugins read the annotation.
      each: PersistentVolume.metadata.annotations["volume.beta.kubernetes.io/mount-options"]
      variables:
        readers: >-
          ['awsElasticBlockStore', 'azureDisk', 'azureFile', 'cephfs', 'cinder', 'gcePersistentDisk', 'glusterfs', 'iscsi',
           'nfs', 'photonPersistentDisk', 'quobyte', 'rbd', 'vsphereVolume']
      require: variables.readers.exists(source, source in dyn(object.spec))
      message: This type of volume cannot have the mount-options annotation.
      fix: Use spec.mountOptions.

    - name: persistent-volume-update
      reason: Pods may be using the volume.
      each: PersistentVolume.spec
      operations: [UPDATE]
      checks:
        - fields:
            .:
              immutableExcept:
                [
                  accessModes,
                  capacity,
                  claimRef,
                  mountOptions,
                  nodeAffinity,
                  persistentVolumeReclaimPolicy,
                  storageClassName,
                  volumeAttributesClassName,
                  csi.controllerExpandSecretRef,
                ]
        - when: oldSelf.?csi.?controllerExpandSecretRef.hasValue()
          fields:
            csi.controllerExpandSecretRef: { immutable: true }
        - when: has(oldSelf.volumeAttributesClassName)
          fields:
            volumeAttributesClassName: { required: true }
        - when: has(oldSelf.nodeAffinity)
          fields:
            nodeAffinity: { immutableExcept: ["required.nodeSelectorTerms[].matchExpressions[].key"] }
        - each: nodeAffinity.required.nodeSelectorTerms[].matchExpressions[].key
          require: oldSelf == null || self in [oldSelf, variables.renamedNodeLabels[?oldSelf].orValue(oldSelf)]
          message: A key of the node affinity can only change from a deprecated label to its replacement.
          fix: Keep the old key.

    - name: deprecated-storage-setting
      reason: Newer drivers ignore it.
      action: warn
      each: [PersistentVolume, PersistentVolumeClaim]
      when: object.kind != 'StatefulSet'
      checks:
        - fields:
            metadata.annotations["volume.beta.kubernetes.io/storage-class"]: { forbidden: true }
          message: The storage-class annotation is deprecated.
          fix: Use spec.storageClassName.
        - when: object.kind == 'PersistentVolume'
          kubernetes: ">=1.31"
          fields:
            metadata.annotations["volume.beta.kubernetes.io/mount-options"]: { forbidden: true }
          message: The mount-options annotation is deprecated.
          fix: Use spec.mountOptions.
        - require: dyn(self.spec).?persistentVolumeReclaimPolicy.orValue('') != 'Recycle'
          message: The reclaim policy Recycle is deprecated.
          fix: Use dynamic provisioning.

    - name: storage-class
      reason: Volumes that were made from a class must go on matching it.
      each: StorageClass
      checks:
        - fields:
            provisioner: { required: true, format: annotation-key, immutable: true }
            reclaimPolicy: { enum: [Delete, Retain, ""], immutable: true }
            volumeBindingMode: { enum: [Immediate, WaitForFirstConsumer], immutable: true }
            allowedTopologies[].matchLabelExpressions: { required: true, unique: key }
            allowedTopologies[].matchLabelExpressions[].key: { required: true, format: qualified-name }
            allowedTopologies[].matchLabelExpressions[].values: { required: true, unique: true }
        - each: allowedTopologies[]
          uniqueBy: self.?matchLabelExpressions.orValue([]).map(e, ([e.key] + e.?values.orValue([]).sort()).join(' ')).sort()
          message: The topology is listed twice.
          fix: Remove one of the two.

    - name: class-parameters
      reason: The driver made existing volumes with these parameters.
      each: [StorageClass, VolumeAttributesClass]
      checks:
        - fields:
            parameters: { maxSize: 512, immutable: true }
        - each: parameters
          require: "!('' in self) && self.transformList(name, text, name.byteSize() + text.byteSize()).sum() <= 262144"
          message: The parameters have an empty key, or are larger than 256 KiB in all.
          fix: Remove the parameter at fault.
        - each: parameters
          when: oldObject != null
          require: self.size() > 0
          message: The server stores an empty parameters as none, and so takes applying it again for a change.
          fix: Remove parameters.

    - name: volume-attributes-class
      reason: The class is a set of parameters for one driver.
      each: VolumeAttributesClass
      checks:
        - fields:
            driverName: { required: true, format: annotation-key, immutable: true }
            parameters: { required: true }

    - name: csi-driver
      reason: Kubelets and controllers treat the volumes of a driver by these settings.
      each: CSIDriverSpec
      checks:
        - fields:
            attachRequired, volumeLifecycleModes: { immutable: true }
            fsGroupPolicy: { enum: [ReadWriteOnceWithFSType, File, None] }
            volumeLifecycleModes[]: { enum: [Persistent, Ephemeral] }
            tokenRequests[].expirationSeconds: { min: 600, max: 4294967296 }
            nodeAllocatableUpdatePeriodSeconds: { min: 10 }
        - each: tokenRequests[]
          uniqueBy: self.audience
          at: audience
          message: Another token already has this audience.
          fix: Remove one of the two.
        - when: "!has(self.tokenRequests)"
          fields:
            serviceAccountTokenInSecrets: { forbidden: true }
          message: The driver asks for no tokens.
          fix: Remove serviceAccountTokenInSecrets, or add tokenRequests.

    - name: csi-token-delivery
      reason: A token that a driver gets among the attributes of a volume may end up in its log.
      action: warn
      each: CSIDriverSpec.tokenRequests
      kubernetes: ">=1.35"
      when: self != oldSelf
      require: has(enclosing.CSIDriverSpec.serviceAccountTokenInSecrets)
      message: The driver asks for tokens, and serviceAccountTokenInSecrets does not say how it gets them.
      fix: Set serviceAccountTokenInSecrets to true if the driver supports that, and otherwise to false.

    - name: csi-node
      reason: It lists each driver of a node once.
      each: CSINodeSpec
      fields:
        drivers: { unique: name }
        drivers[].name: { required: true, format: driver-name }
        drivers[].nodeID: { required: true, maxSize: 256 }
        drivers[].topologyKeys: { unique: true }
        drivers[].topologyKeys[]: { format: qualified-name }
        drivers[].allocatable.count: { min: 0 }
        drivers[].nodeID, drivers[].topologyKeys, drivers[].allocatable: { immutable: true }

    - name: storage-capacity
      reason: It reports the room for one class in one place.
      each: CSIStorageCapacity
      fields:
        storageClassName: { required: true, format: dns-subdomain, immutable: true }
        nodeTopology: { immutable: true }
        capacity: { min: 0 }

    - name: volume-attachment
      reason: It asks one driver to attach one volume to one node.
      each: VolumeAttachment
      fields:
        spec: { immutable: true }
        spec.attacher: { required: true, format: driver-name }
        spec.nodeName: { required: true, format: dns-subdomain }
        spec.source: { exactlyOne: [persistentVolumeName, inlineVolumeSpec] }
        spec.source.persistentVolumeName: { format: dns-subdomain }
        spec.source.inlineVolumeSpec.csi: { required: true }
        spec.source.inlineVolumeSpec.persistentVolumeReclaimPolicy: { enum: [Retain] }
        spec.source.inlineVolumeSpec.volumeMode: { enum: [Filesystem] }
        spec.source.inlineVolumeSpec.capacity, spec.source.inlineVolumeSpec.claimRef: { forbidden: true }
        spec.source.inlineVolumeSpec.nodeAffinity, spec.source.inlineVolumeSpec.storageClassName: { forbidden: true }

    - name: csi-driver-update
      reason: Older kubelets read these settings once.
      each: CSIDriverSpec
      kubernetes: <1.30
      fields:
        podInfoOnMount, fsGroupPolicy: { immutable: true }
