apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: a hardened Pod
      set:
        spec.os.name: linux
        spec.hostUsers: false
        spec.securityContext:
          {
            runAsUser: 1000,
            fsGroup: 1000,
            sysctls: [{ name: net.ipv4.tcp_syncookies, value: "1" }],
            seccompProfile: { type: RuntimeDefault },
          }
        spec.containers[0].securityContext:
          {
            allowPrivilegeEscalation: false,
            procMount: Unmasked,
            appArmorProfile: { type: Localhost, localhostProfile: web },
          }
        metadata.annotations: { seccomp.security.alpha.kubernetes.io/pod: runtime/default }
    - name: a HostProcess Pod
      set:
        spec.os.name: windows
        spec.hostNetwork: true
        spec.securityContext.windowsOptions: { hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM' }
    - name: a negative user
      set:
        spec.containers[0].securityContext.runAsUser: -1
      expect: [user-id]
    - name: an unknown group policy
      set:
        spec.securityContext.fsGroupChangePolicy: Never
      expect: [pod-security-context]
    - name: a network sysctl on the node's network
      set:
        spec.hostNetwork: true
        spec.securityContext.sysctls: [{ name: net.core.somaxconn, value: "9" }]
      expect: [sysctl]
    - name: privileged without escalation
      set:
        spec.containers[0].securityContext: { privileged: true, allowPrivilegeEscalation: false }
      expect: [privilege-escalation]
    - name: unmasked with the node's users
      set:
        spec.containers[0].securityContext.procMount: Unmasked
      expect: [proc-mount]
    - name: two process namespaces
      set:
        spec.hostPID: true
        spec.shareProcessNamespace: true
      expect: [shared-namespaces]
    - name: Localhost with no profile
      set:
        spec.containers[0].securityContext.seccompProfile.type: Localhost
      expect: [security-profile]
    - name: an annotation for no container
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/db: unconfined }
      expect: [profile-annotation]
    - name: an annotation against its field
      set:
        metadata.annotations: { seccomp.security.alpha.kubernetes.io/pod: unconfined }
        spec.securityContext.seccompProfile.type: RuntimeDefault
      expect: [profile-annotation]
    - name: a seccomp annotation alone
      set:
        metadata.annotations: { seccomp.security.alpha.kubernetes.io/pod: runtime/default }
      expect: [deprecated-profile-annotation]
    - name: an AppArmor annotation alone
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect: [deprecated-profile-annotation]
    - name: an AppArmor annotation that overrides the Pod's field
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
        spec.securityContext.appArmorProfile.type: RuntimeDefault
      expect: [deprecated-profile-annotation]
    - name: an AppArmor annotation beside its field
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
        spec.containers[0].securityContext.appArmorProfile.type: Unconfined
    - name: a Windows user with a colon
      set:
        spec.containers[0].securityContext.windowsOptions.runAsUserName: "a:b"
      expect: [windows-options]
    - name: HostProcess off the node's network
      set:
        spec.containers[0].securityContext.windowsOptions.hostProcess: true
      expect: [host-process]
    - name: a user ID on Windows
      set:
        spec.os.name: windows
        spec.containers[0].securityContext.runAsUser: 1000
      expect: [operating-system]
