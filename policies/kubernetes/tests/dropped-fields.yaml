apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, labels: { app: web } }
      spec: { containers: [{ name: web, image: web }] }
    set:
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: web }] }
        volumeClaimTemplates:
          - metadata: { name: data }
            spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
    claim:
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: { name: gpu }
      spec: { devices: { requests: [{ name: gpu, exactly: { deviceClassName: gpu } }] } }
    driver: { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: a }, spec: {} }
  cases:
    - name: the mounts of an image volume go with it
      set:
        spec.volumes: [{ name: a, image: { reference: a } }, { name: b, emptyDir: {} }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, subPath: ../a }, { name: b, mountPath: /a }]
      expect: ["feature-gate at spec.volumes[0].image"]
    - name: faults after an image volume keep their places
      set:
        spec.volumes: [{ name: a, image: {} }, { name: b, secret: {} }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a }, { name: c, mountPath: /c }]
      expect:
        - feature-gate at spec.volumes[0].image
        - pod-volume-source at spec.volumes[1].secret.secretName
        - missing-volume at spec.containers[0].volumeMounts[1].name
    - name: an image volume that is added to a Pod changes nothing
      was:
        spec.volumes: [{ name: b, emptyDir: {} }]
      set:
        spec.volumes: [{ name: a, image: { reference: a } }, { name: b, emptyDir: {} }]
      expect: ["feature-gate at spec.volumes[0].image"]
    - name: from 1.35 the mounts of an image volume are validated
      kubernetes: "1.35"
      set:
        spec.volumes: [{ name: a, image: { reference: a } }]
        spec.containers[0].volumeMounts: [{ name: a, mountPath: /a, subPath: ../a }]
      expect: ["volume-mount at spec.containers[0].volumeMounts[0].subPath"]
    - name: a claim template replaces the volumes of its name
      object: set
      set:
        spec.template.spec.volumes: [{ name: data, persistentVolumeClaim: {} }, { name: data, emptyDir: {}, nfs: {} }]
    - name: a fault after an image volume and a replaced one keeps its place
      object: set
      set:
        spec.template.spec.volumes: [{ name: data }, { name: a, image: {} }, { name: b, secret: {} }]
      expect:
        - feature-gate at spec.template.spec.volumes[1].image
        - pod-volume-source at spec.template.spec.volumes[2].secret.secretName
    - name: a lifecycle goes with its stop signal
      set:
        spec.initContainers: [{ name: init, image: init, lifecycle: { stopSignal: SIGINT } }]
      expect: ["feature-gate at spec.initContainers[0].lifecycle.stopSignal"]
    - name: 1.34 validates the tolerations of a claim before it drops them
      object: claim
      set:
        spec.devices.requests[0].exactly.tolerations: [{ operator: Has }]
      expect:
        - feature-gate at spec.devices.requests[0].exactly.tolerations
        - device-toleration at spec.devices.requests[0].exactly.tolerations[0].operator
    - name: 1.35 drops them first
      object: claim
      kubernetes: "1.35"
      set:
        spec.devices.requests[0].exactly.tolerations: [{ operator: Has }]
      expect: ["feature-gate at spec.devices.requests[0].exactly.tolerations"]
    - name: 1.35 has workloadRef, behind a gate
      kubernetes: "1.35"
      set:
        spec.workloadRef: { name: a, podGroup: a }
      expect: [feature-gate at spec.workloadRef]
    - name: 1.36 has schedulingGroup, behind a gate
      kubernetes: "1.36"
      set:
        spec.schedulingGroup: { podGroupName: a }
      expect: [feature-gate at spec.schedulingGroup]
    - name: 1.35 lacks schedulingGroup
      kubernetes: "1.35"
      set:
        spec.schedulingGroup: { podGroupName: a }
      expect: [field-not-served at spec.schedulingGroup, feature-gate at spec.schedulingGroup]
    - name: a driver that holds Pods back, behind a gate
      object: driver
      kubernetes: "1.36"
      set:
        spec.preventPodSchedulingIfMissing: true
      expect: [feature-gate at spec.preventPodSchedulingIfMissing]
    - name: 1.34 has no effect None
      object: claim
      set:
        spec.devices.requests[0].exactly.tolerations: [{ operator: Exists, effect: None }]
      expect:
        - feature-gate at spec.devices.requests[0].exactly.tolerations
        - device-toleration at spec.devices.requests[0].exactly.tolerations[0].effect
    - name: the host name of a StatefulSet's template is not read
      object: set
      set:
        spec.template.spec.hostname: $(POD_NAME)
        spec.template.spec.subdomain: web.default
    - name: distinctAttribute is not read beside matchAttribute, even with its gate on
      object: claim
      kubernetes: "1.36"
      set:
        spec.devices.constraints: [{ matchAttribute: example.com/model, distinctAttribute: example.com/slot }]
