apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: pod-hardening }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        automountServiceAccountToken: false
        priorityClassName: high
        containers:
          - name: web
            securityContext: { readOnlyRootFilesystem: true }
            volumeMounts: [{ name: logs, mountPath: /logs, readOnly: true }]
        volumes: [{ name: logs, hostPath: { path: /var/log/pods } }]
  cases:
    - name: a hardened Pod
    - name: a root file system that can be written
      set:
        spec.containers[0].securityContext: null
      expect: ["read-only-root at spec.containers[0].securityContext.readOnlyRootFilesystem"]
    - name: the default token
      set:
        spec.automountServiceAccountToken: null
      expect: [unused-token at spec.automountServiceAccountToken]
    - name: the socket of the runtime
      set:
        spec.volumes[0].hostPath.path: /var/run/docker.sock
      expect: ["host-path at spec.volumes[0].hostPath.path"]
    - name: a folder that only starts the same
      set:
        spec.volumes[0].hostPath.path: /var/logs
      expect: ["host-path at spec.volumes[0].hostPath.path"]
    - name: a host path that can be written
      set:
        spec.containers[0].volumeMounts[0].readOnly: false
      expect: ["host-path-read-only at spec.containers[0].volumeMounts[0].readOnly"]
    - name: shared processes
      set:
        spec.shareProcessNamespace: true
      expect: [shared-processes at spec.shareProcessNamespace]
    - name: every taint
      set:
        spec.tolerations: [{ operator: Exists }]
      expect: ["control-plane-toleration at spec.tolerations[0]"]
    - name: the priority of the cluster's own Pods
      set:
        spec.priorityClassName: system-node-critical
      expect: [system-priority at spec.priorityClassName]
