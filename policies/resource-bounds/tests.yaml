apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: resource-bounds }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 512Mi } } }]
        volumes: [{ name: cache, emptyDir: { sizeLimit: 1Gi } }]
    claim:
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec: { resources: { requests: { storage: 10Gi } } }
    job:
      {
        apiVersion: batch/v1,
        kind: Job,
        metadata: { name: once },
        spec: { ttlSecondsAfterFinished: 600, template: {} },
      }
    cronJob: { apiVersion: batch/v1, kind: CronJob, metadata: { name: report }, spec: { concurrencyPolicy: Forbid } }
  cases:
    - name: a container within bounds
      params: { most: { cpu: "4" } }
    - name: no CPU request
      set:
        spec.containers[0].resources.requests.cpu: null
      expect: [{ rule: requests, path: "spec.containers[0].resources.requests", message: requests no cpu }]
    - name: no memory limit
      set:
        spec.containers[0].resources.limits: null
      expect: ["limits at spec.containers[0].resources.limits"]
    - name: resources for the whole Pod
      set:
        spec.containers[0].resources: {}
        spec.resources.limits: { cpu: 1, memory: 1Gi }
    - name: too much CPU
      params: { most: { cpu: "4" } }
      set:
        spec.containers[0].resources.requests.cpu: 4500m
      expect: ["largest-amount at spec.containers[0].resources.requests.cpu"]
    - name: a limit far above the request
      set:
        spec.containers[0].resources.limits.memory: 2Gi
      expect: ["memory-overcommit at spec.containers[0].resources.requests.memory"]
    - name: an emptyDir with no limit
      set:
        spec.volumes[0].emptyDir.sizeLimit: null
      expect: ["empty-dir-size at spec.volumes[0].emptyDir.sizeLimit"]
    - name: a small claim
      object: claim
    - name: a huge claim
      object: claim
      set:
        spec.resources.requests.storage: 11Ti
      expect: [claim-size at spec.resources.requests.storage]
    - name: a Job that is cleaned up
      object: job
    - name: a Job that stays
      object: job
      set:
        spec.ttlSecondsAfterFinished: null
      expect: [finished-jobs at spec.ttlSecondsAfterFinished]
    - name: runs one at a time
      object: cronJob
    - name: runs that overlap
      object: cronJob
      set:
        spec.concurrencyPolicy: null
      expect: [overlapping-jobs at spec.concurrencyPolicy]
