apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    claim:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 2Gi } } }
    volume:
      apiVersion: v1
      kind: PersistentVolume
      metadata: { name: disk }
      spec:
        accessModes: [ReadWriteOnce]
        capacity: { storage: 1Gi }
        local: { path: /mnt/disk }
        nodeAffinity:
          required: { nodeSelectorTerms: [{ matchExpressions: [{ key: node, operator: In, values: [a] }] }] }
    class:
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: { name: fast }
      provisioner: disk.example.com
      parameters: { type: ssd }
      allowedTopologies: [{ matchLabelExpressions: [{ key: zone, values: [a] }] }]
    attributes:
      {
        apiVersion: storage.k8s.io/v1,
        kind: VolumeAttributesClass,
        metadata: { name: gold },
        driverName: a,
        parameters: { iops: "9" },
      }
    driver: { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: disk.example.com }, spec: {} }
    node:
      {
        apiVersion: storage.k8s.io/v1,
        kind: CSINode,
        metadata: { name: a },
        spec: { drivers: [{ name: a, nodeID: a }] },
      }
    capacity: { apiVersion: storage.k8s.io/v1, kind: CSIStorageCapacity, metadata: { name: a }, storageClassName: fast }
    attachment:
      apiVersion: storage.k8s.io/v1
      kind: VolumeAttachment
      metadata: { name: a }
      spec: { attacher: disk.example.com, nodeName: a, source: { persistentVolumeName: disk } }
  cases:
    - name: a claim from a snapshot
      set:
        spec.dataSource: { apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a }
    - name: a StorageClass
      object: class
    - name: a VolumeAttributesClass
      object: attributes
    - name: a CSIDriver
      object: driver
    - name: a CSINode
      object: node
    - name: a CSIStorageCapacity
      object: capacity
    - name: a VolumeAttachment
      object: attachment
    - name: a larger volume
      object: volume
      was: {}
      set:
        spec.capacity.storage: 2Gi
    - name: an abbreviated mode
      set:
        spec.accessModes: [RWO]
      expect: ["access-modes at spec.accessModes[0]"]
    - name: no size
      set:
        spec.resources: null
      expect: [claim-size at spec.resources.requests.storage]
    - name: a snapshot with no group
      set:
        spec.dataSourceRef: { kind: VolumeSnapshot, name: a }
      expect: [claim-source at spec.dataSourceRef.apiGroup]
    - name: a claim that grows
      was: {}
      set:
        spec.resources.requests.storage: 3Gi
    - name: a claim that shrinks
      was: {}
      set:
        spec.resources.requests.storage: 1Gi
      expect: [claim-update at spec.resources.requests.storage]
    - name: another class
      was: {}
      set:
        spec.storageClassName: slow
      expect: [claim-update at spec.storageClassName]
    - name: a local volume on no node
      object: volume
      set:
        spec.nodeAffinity: null
      expect: [persistent-volume at spec.nodeAffinity]
    - name: another path
      object: volume
      was: {}
      set:
        spec.local.path: /mnt/other
      expect: [persistent-volume-update at spec.local.path]
    - name: the class annotation
      set:
        metadata.annotations: { volume.beta.kubernetes.io/storage-class: fast }
      expect: ['deprecated-storage-setting at metadata.annotations["volume.beta.kubernetes.io/storage-class"]']
    - name: a class that recycles
      object: class
      set:
        reclaimPolicy: Recycle
      expect: [storage-class at reclaimPolicy]
    - name: a topology with no keys
      object: class
      set:
        allowedTopologies: [{}]
      expect: ["storage-class at allowedTopologies[0].matchLabelExpressions"]
    - name: other parameters
      object: class
      was: {}
      set:
        parameters.type: hdd
      expect: [class-parameters at parameters.type]
    - name: no parameters
      object: attributes
      set:
        parameters: null
      expect: [volume-attributes-class at parameters]
    - name: an unknown mode
      object: driver
      set:
        spec.volumeLifecycleModes: [Inline]
      expect: ["csi-driver at spec.volumeLifecycleModes[0]"]
    - name: no node ID
      object: node
      set:
        spec.drivers[0].nodeID: ""
      expect: ["csi-node at spec.drivers[0].nodeID"]
    - name: a negative capacity
      object: capacity
      set:
        capacity: -1Gi
      expect: [storage-capacity at capacity]
    - name: no source
      object: attachment
      set:
        spec.source: {}
      expect: [volume-attachment at spec.source]
    - name: empty parameters, applied again
      object: class
      was: { parameters: {} }
      expect: [class-parameters at parameters]
    - name: podInfoOnMount cannot change on 1.29
      kubernetes: "1.29"
      object: &driver { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: disk }, spec: {} }
      was: {}
      set: { spec.podInfoOnMount: true }
      expect: [csi-driver-update at spec.podInfoOnMount]
    - { name: a driver that is applied again on 1.29, kubernetes: "1.29", object: *driver, was: {} }
    - name: no access mode, and malformed names
      set:
        spec.accessModes: null
        spec.volumeMode: Raw
        spec.storageClassName: a b
      expect:
        - access-modes at spec.accessModes
        - access-modes at spec.storageClassName
        - access-modes at spec.volumeMode
    - name: ReadWriteOncePod with another mode
      set:
        spec.accessModes: [ReadWriteOncePod, ReadOnlyMany]
      expect: [access-modes at spec.accessModes]
    - name: a source with no kind or name
      set:
        spec.dataSourceRef: { apiGroup: example.com }
      expect:
        - claim-source at spec.dataSource.kind
        - claim-source at spec.dataSource.name
        - claim-source at spec.dataSourceRef.kind
        - claim-source at spec.dataSourceRef.name
    - name: two sources that differ
      set:
        spec.dataSource: { kind: PersistentVolumeClaim, name: a }
        spec.dataSourceRef: { kind: PersistentVolumeClaim, name: b }
      expect: [claim-source at spec.dataSource]
    - name: other access modes for a claim
      was: {}
      set:
        spec.accessModes: [ReadWriteMany]
      expect: ["claim-update at spec.accessModes[0]"]
    - name: another volume for a claim
      was:
        spec.volumeName: a
      set:
        spec.volumeName: b
      expect: [claim-update at spec.volumeName]
    - name: a class annotation for a claim that exists
      was: {}
      set:
        metadata.annotations: { volume.beta.kubernetes.io/storage-class: slow }
      expect:
        - deprecated-storage-setting at metadata.annotations["volume.beta.kubernetes.io/storage-class"]
        - claim-update at metadata.annotations["volume.beta.kubernetes.io/storage-class"]
    - name: a pending claim that grows
      was:
        metadata.resourceVersion: "1"
      set:
        metadata.resourceVersion: null
        spec.resources.requests.storage: 3Gi
      expect: [claim-update at spec.resources.requests.storage]
    - name: attributes for a pending claim
      was:
        metadata.resourceVersion: "1"
      set:
        metadata.resourceVersion: null
        spec.volumeAttributesClassName: gold
      expect: [claim-update at spec.volumeAttributesClassName]
    - name: a volume with no source or size
      object: volume
      set:
        spec: { accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Keep, nodeAffinity: {} }
      expect:
        - persistent-volume at spec
        - persistent-volume at spec.capacity
        - persistent-volume at spec.nodeAffinity.required
        - persistent-volume at spec.persistentVolumeReclaimPolicy
    - name: a volume that recycles the node's root
      object: volume
      set:
        spec.local: null
        spec.hostPath.path: /
        spec.persistentVolumeReclaimPolicy: Recycle
      expect: [deprecated-storage-setting at ., persistent-volume at spec.persistentVolumeReclaimPolicy]
    - name: empty attributes for a volume that is not CSI
      object: volume
      set:
        spec.volumeAttributesClassName: ""
      expect: [persistent-volume at spec.csi, persistent-volume at spec.volumeAttributesClassName]
    - name: another Secret for expansion
      object: volume
      was:
        spec.local: null
        spec.csi: { driver: a, volumeHandle: a, controllerExpandSecretRef: { namespace: a, name: a } }
      set:
        spec.csi.controllerExpandSecretRef.name: b
      expect: [persistent-volume-update at spec.csi.controllerExpandSecretRef.name]
    - name: a volume that loses its attributes
      object: volume
      was:
        spec.local: null
        spec.csi: { driver: a, volumeHandle: a }
        spec.volumeAttributesClassName: gold
      set:
        spec.volumeAttributesClassName: null
      expect: [persistent-volume-update at spec.volumeAttributesClassName]
    - name: another node for a volume
      object: volume
      was: {}
      set:
        spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].values: [b]
      expect:
        - persistent-volume-update at spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].values[0]
    - name: another key for the node of a volume
      object: volume
      was: {}
      set:
        spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].key: host
      expect: ["persistent-volume-update at spec.nodeAffinity.required.nodeSelectorTerms[0].matchExpressions[0].key"]
    - name: no provisioner, and an unknown binding mode
      object: class
      set:
        provisioner: null
        volumeBindingMode: Late
      expect: [storage-class at provisioner, storage-class at volumeBindingMode]
    - name: a malformed provisioner, and malformed topologies
      object: class
      set:
        provisioner: a b
        allowedTopologies[0].matchLabelExpressions:
          - {}
          - { key: a b, values: [a, a] }
          - { key: zone, values: [a] }
          - { key: zone, values: [b] }
      expect:
        - storage-class at allowedTopologies[0].matchLabelExpressions[0].key
        - storage-class at allowedTopologies[0].matchLabelExpressions[0].values
        - storage-class at allowedTopologies[0].matchLabelExpressions[1].key
        - storage-class at allowedTopologies[0].matchLabelExpressions[1].values[1]
        - storage-class at allowedTopologies[0].matchLabelExpressions[3].key
        - storage-class at provisioner
    - name: one topology twice
      object: class
      repeat:
        allowedTopologies: 2
      expect: ["storage-class at allowedTopologies[1]"]
    - name: another provisioner and other policies
      object: class
      was: {}
      set:
        provisioner: other.example.com
        reclaimPolicy: Retain
        volumeBindingMode: WaitForFirstConsumer
      expect:
        - storage-class at provisioner
        - storage-class at reclaimPolicy
        - storage-class at volumeBindingMode
    - name: 513 parameters
      object: class
      set:
        parameters: { p$i: a }
      repeat:
        parameters: 513
      expect: [class-parameters at parameters]
    - name: a parameter with no key
      object: class
      set:
        parameters: { "": a }
      expect: [class-parameters at parameters]
    - name: attributes for no driver
      object: attributes
      set:
        driverName: null
      expect: [volume-attributes-class at driverName]
    - name: attributes for a malformed driver
      object: attributes
      set:
        driverName: a b
      expect: [volume-attributes-class at driverName]
    - name: attributes for another driver
      object: attributes
      was: {}
      set:
        driverName: b
      expect: [volume-attributes-class at driverName]
    - name: a driver with settings out of range
      object: driver
      set:
        spec.fsGroupPolicy: Always
        spec.tokenRequests:
          - { audience: a, expirationSeconds: 599 }
          - { audience: b, expirationSeconds: 4294967297 }
          - { audience: a }
      expect:
        - csi-driver at spec.fsGroupPolicy
        - csi-driver at spec.tokenRequests[0].expirationSeconds
        - csi-driver at spec.tokenRequests[1].expirationSeconds
        - csi-driver at spec.tokenRequests[2].audience
    - name: a driver that is asked too often
      kubernetes: "1.35"
      object: driver
      set:
        spec.nodeAllocatableUpdatePeriodSeconds: 9
      expect: [csi-driver at spec.nodeAllocatableUpdatePeriodSeconds]
    - name: a driver that stops attaching
      object: driver
      was: {}
      set:
        spec.attachRequired: false
      expect: [csi-driver at spec.attachRequired]
    - name: a driver with other modes
      object: driver
      was: {}
      set:
        spec.volumeLifecycleModes: [Ephemeral]
      expect: ["csi-driver at spec.volumeLifecycleModes[1]"]
    - name: fsGroupPolicy cannot change on 1.29
      kubernetes: "1.29"
      object: driver
      was: {}
      set:
        spec.fsGroupPolicy: File
      expect: [csi-driver-update at spec.fsGroupPolicy]
    - name: drivers of a node with missing, malformed and repeated parts
      object: node
      set:
        spec.drivers[1]: { name: a, nodeID: a, allocatable: { count: -1 } }
        spec.drivers[2]: { nodeID: a, topologyKeys: [zone, zone, a b] }
        spec.drivers[3]: { name: a b, nodeID: a }
      repeat:
        spec.drivers[0].nodeID: 257
      expect:
        - csi-node at spec.drivers[0].nodeID
        - csi-node at spec.drivers[1].allocatable.count
        - csi-node at spec.drivers[1].name
        - csi-node at spec.drivers[2].name
        - csi-node at spec.drivers[2].topologyKeys[1]
        - csi-node at spec.drivers[2].topologyKeys[2]
        - csi-node at spec.drivers[3].name
    - name: another node ID
      object: node
      was: {}
      set:
        spec.drivers[0].nodeID: b
      expect: ["csi-node at spec.drivers[0].nodeID"]
    - name: other topology keys
      object: node
      was: {}
      set:
        spec.drivers[0].topologyKeys: [zone]
      expect: ["csi-node at spec.drivers[0].topologyKeys"]
    - name: another number of volumes
      object: node
      was: {}
      set:
        spec.drivers[0].allocatable.count: 8
      expect: ["csi-node at spec.drivers[0].allocatable"]
    - name: the capacity of no class
      object: capacity
      set:
        storageClassName: null
      expect: [storage-capacity at storageClassName]
    - name: the capacity of a malformed class
      object: capacity
      set:
        storageClassName: a b
      expect: [storage-capacity at storageClassName]
    - name: the capacity of another class and place
      object: capacity
      was: {}
      set:
        storageClassName: slow
        nodeTopology.matchLabels.zone: a
      expect: [storage-capacity at nodeTopology, storage-capacity at storageClassName]
    - name: an attachment with no attacher or node
      object: attachment
      set:
        spec.attacher: null
        spec.nodeName: null
      expect: [volume-attachment at spec.attacher, volume-attachment at spec.nodeName]
    - name: an attachment with malformed names
      object: attachment
      set:
        spec: { attacher: a b, nodeName: a b, source: { persistentVolumeName: a b } }
      expect:
        - volume-attachment at spec.attacher
        - volume-attachment at spec.nodeName
        - volume-attachment at spec.source.persistentVolumeName
    - name: an attachment that moves
      object: attachment
      was: {}
      set:
        spec.nodeName: b
      expect: [volume-attachment at spec.nodeName]
    - name: an inline volume with the fields of a PersistentVolume
      object: attachment
      set:
        spec.source:
          inlineVolumeSpec:
            accessModes: [ReadWriteOnce]
            nfs: { server: a, path: /a }
            capacity: { storage: 1Gi }
            claimRef: { name: a }
            storageClassName: fast
            persistentVolumeReclaimPolicy: Delete
            volumeMode: Block
            nodeAffinity: { required: { nodeSelectorTerms: [{}] } }
      expect:
        - volume-attachment at spec.source.inlineVolumeSpec.csi
        - volume-attachment at spec.source.inlineVolumeSpec.capacity
        - volume-attachment at spec.source.inlineVolumeSpec.claimRef
        - volume-attachment at spec.source.inlineVolumeSpec.nodeAffinity
        - volume-attachment at spec.source.inlineVolumeSpec.persistentVolumeReclaimPolicy
        - volume-attachment at spec.source.inlineVolumeSpec.storageClassName
        - volume-attachment at spec.source.inlineVolumeSpec.volumeMode
