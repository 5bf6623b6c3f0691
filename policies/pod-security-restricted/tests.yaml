apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: pod-security-restricted }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        securityContext: { runAsNonRoot: true, seccompProfile: { type: RuntimeDefault } }
        containers:
          - name: web
            image: nginx:1.27
            securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
  cases:
    - name: a hardened Pod passes
    - name: the rules of Baseline hold too
      set: { spec.hostNetwork: true }
      expect: [host-namespaces]
    - name: a Pod with no hardening
      set: &bare
        spec.securityContext: null
        spec.containers[0].securityContext: null
      expect:
        - { rule: privilege-escalation, path: "spec.containers[0].securityContext.allowPrivilegeEscalation" }
        - { rule: run-as-non-root, message: Container "web" may run as root. }
        - seccomp-required
        - capabilities
    - name: a Windows Pod needs no Linux hardening
      set: { <<: *bare, spec.os.name: windows }
      expect: [run-as-non-root]
    - name: a container cannot mend runAsNonRoot false on its Pod
      set:
        spec.securityContext.runAsNonRoot: false
        spec.containers[0].securityContext.runAsNonRoot: true
      expect:
        - { rule: run-as-non-root, path: spec.securityContext.runAsNonRoot }
    - name: user 0
      set: { spec.securityContext.runAsUser: 0 }
      expect: [run-as-user]
    - name: user 0 in a user namespace
      set: { spec.securityContext.runAsUser: 0, spec.hostUsers: false }
    - name: an NFS volume
      set:
        spec.volumes: [{ name: cache }, { name: shared, nfs: { server: files, path: / } }]
      expect:
        - { rule: volumes, path: "spec.volumes[1]", message: is of type nfs }
    - name: a container turns seccomp off
      set:
        spec.containers[0].securityContext.seccompProfile.type: Unconfined
      expect: [seccomp]
    - name: a capability that Baseline allows
      set: &chown
        spec.containers[0].securityContext.capabilities.add: [NET_BIND_SERVICE, CHOWN]
      expect:
        - { rule: capabilities, path: "spec.containers[0].securityContext.capabilities.add[1]" }
    - { name: that capability before 1.22, kubernetes: "1.21", set: *chown }
    - name: an unmasked /proc, even in a user namespace
      set:
        spec.hostUsers: false
        spec.containers[0].securityContext.procMount: Unmasked
      expect: [proc-mount]
    - name: an emptyDir, and /proc as it is
      set:
        spec.volumes: [{ name: cache, emptyDir: {} }]
        spec.containers[0].securityContext.procMount: Default
