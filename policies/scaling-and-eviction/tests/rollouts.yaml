apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: scaling-and-eviction }
spec:
  objects:
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec: { template: { spec: { volumes: [{ name: data, persistentVolumeClaim: { claimName: data } }] } } }
    one-pod:
      &claim {
        apiVersion: v1,
        kind: PersistentVolumeClaim,
        metadata: { name: data },
        spec: { accessModes: [ReadWriteOncePod] },
      }
    one-node: { <<: *claim, spec: { accessModes: [ReadWriteOnce] } }
  cases:
    - name: a rolling update
      with: [one-pod]
      set: { spec.strategy.type: RollingUpdate }
      expect: [single-writer at spec.strategy]
    - name: Recreate
      with: [one-pod]
      set: { spec.strategy.type: Recreate }
    - name: the old Pod may go first
      with: [one-pod]
      set: { spec.strategy.rollingUpdate.maxUnavailable: 1 }
    - name: no surge, so the controller takes one Pod away
      with: [one-pod]
      set: { spec.strategy.rollingUpdate.maxSurge: 0 }
    - name: two replicas
      with: [one-pod]
      set: { spec.replicas: 2 }
      expect: [single-writer at spec.replicas]
    - name: Pods of one node can share this claim
      with: [one-node]
    - name: unless the profile says otherwise
      with: [one-node]
      params: { singleWriterModes: [ReadWriteOnce] }
      expect: [single-writer at spec.strategy]
