apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: workload-wiring }
spec:
  objects:
    claim: &claim
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec: { volumeName: disk, accessModes: [ReadWriteOnce], resources: { requests: { storage: 1024Mi } } }
    block: { <<: *claim, spec: { volumeMode: Block } }
    volume: &volume
      apiVersion: v1
      kind: PersistentVolume
      metadata: { name: disk }
      spec: { storageClassName: manual, accessModes: [ReadWriteOnce], capacity: { storage: 1Gi } }
    reserved:
      <<: *volume
      spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Mi }, claimRef: { namespace: default, name: data } }
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: db }
      spec:
        containers: [{ name: db, volumeMounts: [{ name: data, mountPath: /data }] }]
        volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }]
  cases:
    - name: a mounted file system
      object: pod
      with: [claim]
    - name: a mounted block device
      object: pod
      with: [block]
      expect: ["volume-mode at spec.volumes[0].persistentVolumeClaim.claimName"]
    - name: a file system as a device
      object: pod
      with: [claim]
      set: &device { "spec.containers[0]": { name: db, volumeDevices: [{ name: data, devicePath: /dev/xvda }] } }
      expect: ["volume-mode at spec.volumes[0].persistentVolumeClaim.claimName"]
    - name: a block device as a device
      object: pod
      with: [block]
      set: *device

    - name: a claim that its volume satisfies
      with: [volume]
      set: { spec.storageClassName: manual }
    - name: a claim whose class may be the default
      with: [volume]
    - name: a claim of another class
      with: [volume]
      set: { spec.storageClassName: "" }
      expect: [named-volume at spec.storageClassName]
    - name: a claim that asks for more in every way
      with: [volume]
      set: { spec.accessModes: [ReadWriteMany], spec.volumeMode: Block, spec.resources.requests.storage: 2Gi }
      expect:
        [
          named-volume at spec.accessModes,
          named-volume at spec.volumeMode,
          named-volume at spec.resources.requests.storage,
        ]
    - name: a small volume that is reserved for the claim
      with: [reserved]
