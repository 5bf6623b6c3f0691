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
      expect: [access-modes]
    - name: no size
      set:
        spec.resources: null
      expect: [claim-size]
    - name: a snapshot with no group
      set:
        spec.dataSourceRef: { kind: VolumeSnapshot, name: a }
      expect: [claim-source]
    - name: a claim that grows
      was: {}
      set:
        spec.resources.requests.storage: 3Gi
    - name: a claim that shrinks
      was: {}
      set:
        spec.resources.requests.storage: 1Gi
      expect: [claim-update]
    - name: another class
      was: {}
      set:
        spec.storageClassName: slow
      expect: [{ rule: claim-update, path: spec.storageClassName }]
    - name: a local volume on no node
      object: volume
      set:
        spec.nodeAffinity: null
      expect: [persistent-volume]
    - name: another path
      object: volume
      was: {}
      set:
        spec.local.path: /mnt/other
      expect: [persistent-volume-update]
    - name: the class annotation
      set:
        metadata.annotations: { volume.beta.kubernetes.io/storage-class: fast }
      expect: [deprecated-storage-setting]
    - name: a class that recycles
      object: class
      set:
        reclaimPolicy: Recycle
      expect: [storage-class]
    - name: a topology with no keys
      object: class
      set:
        allowedTopologies: [{}]
      expect: [storage-class]
    - name: other parameters
      object: class
      was: {}
      set:
        parameters.type: hdd
      expect: [class-parameters]
    - name: no parameters
      object: attributes
      set:
        parameters: null
      expect: [volume-attributes-class]
    - name: an unknown mode
      object: driver
      set:
        spec.volumeLifecycleModes: [Inline]
      expect: [csi-driver]
    - name: no node ID
      object: node
      set:
        spec.drivers[0].nodeID: ""
      expect: [csi-node]
    - name: a negative capacity
      object: capacity
      set:
        capacity: -1Gi
      expect: [storage-capacity]
    - name: no source
      object: attachment
      set:
        spec.source: {}
      expect: [volume-attachment]
    - name: empty parameters, applied again
      object: class
      was: { parameters: {} }
      expect: [class-parameters]
    - name: podInfoOnMount cannot change on 1.29
      kubernetes: "1.29"
      object: &driver { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: disk }, spec: {} }
      was: {}
      set: { spec.podInfoOnMount: true }
      expect: [csi-driver-update]
    - { name: a driver that is applied again on 1.29, kubernetes: "1.29", object: *driver, was: {} }
