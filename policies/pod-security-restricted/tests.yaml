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
      expect: [host-namespaces at spec.hostNetwork]
    - name: a Pod with no hardening
      set: &bare
        spec.securityContext: null
        spec.containers[0].securityContext: null
      expect:
        - privilege-escalation at spec.containers[0].securityContext.allowPrivilegeEscalation
        - {
            rule: run-as-non-root,
            path: "spec.containers[0].securityContext.runAsNonRoot",
            message: 'Container "web" may run as root.',
          }
        - seccomp-required at spec.containers[0].securityContext.seccompProfile
        - capabilities at spec.containers[0].securityContext.capabilities.drop
    - name: a Windows Pod needs no Linux hardening
      set: { <<: *bare, spec.os.name: windows }
      expect: ["run-as-non-root at spec.containers[0].securityContext.runAsNonRoot"]
    - name: a container cannot mend runAsNonRoot false on its Pod
      set:
        spec.securityContext.runAsNonRoot: false
        spec.containers[0].securityContext.runAsNonRoot: true
      expect: [run-as-non-root at spec.securityContext.runAsNonRoot]
    - name: user 0
      set: { spec.securityContext.runAsUser: 0 }
      expect: [run-as-user at spec.securityContext.runAsUser]
    - name: user 0 in a user namespace
      set: { spec.securityContext.runAsUser: 0, spec.hostUsers: false }
    - name: an NFS volume
      set:
        spec.volumes: [{ name: cache }, { name: shared, nfs: { server: files, path: / } }]
      expect: [{ rule: volumes, path: "spec.volumes[1]", message: is of type nfs }]
    - name: a container turns seccomp off
      set:
        spec.containers[0].securityContext.seccompProfile.type: Unconfined
      expect: ["seccomp at spec.containers[0].securityContext.seccompProfile.type"]
    - name: a capability that Baseline allows
      set: &chown
        spec.containers[0].securityContext.capabilities.add: [NET_BIND_SERVICE, CHOWN]
      expect: ["capabilities at spec.containers[0].securityContext.capabilities.add[1]"]
    - { name: that capability before 1.22, kubernetes: "1.21", set: *chown }
    - name: an unmasked /proc, even in a user namespace
      set:
        spec.hostUsers: false
        spec.containers[0].securityContext.procMount: Unmasked
      expect: ["proc-mount at spec.containers[0].securityContext.procMount"]
    - name: an emptyDir, and /proc as it is
      set:
        spec.volumes: [{ name: cache, emptyDir: {} }]
        spec.containers[0].securityContext.procMount: Default
    - name: a capability beyond Baseline on 1.21
      kubernetes: "1.21"
      set:
        spec.containers[0].securityContext.capabilities.add: [SYS_ADMIN]
      expect: ["capabilities at spec.containers[0].securityContext.capabilities.add[0]"]
