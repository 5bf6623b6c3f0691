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
      expect: ["user-id at spec.containers[0].securityContext.runAsUser"]
    - name: an unknown group policy
      set:
        spec.securityContext.fsGroupChangePolicy: Never
      expect: [pod-security-context at spec.securityContext.fsGroupChangePolicy]
    - name: a network sysctl on the node's network
      set:
        spec.hostNetwork: true
        spec.securityContext.sysctls: [{ name: net.core.somaxconn, value: "9" }]
      expect: ["sysctl at spec.securityContext.sysctls[0].name"]
    - name: privileged without escalation
      set:
        spec.containers[0].securityContext: { privileged: true, allowPrivilegeEscalation: false }
      expect: ["privilege-escalation at spec.containers[0].securityContext.allowPrivilegeEscalation"]
    - name: unmasked with the node's users
      set:
        spec.containers[0].securityContext.procMount: Unmasked
      expect: ["proc-mount at spec.containers[0].securityContext.procMount"]
    - name: two process namespaces
      set:
        spec.hostPID: true
        spec.shareProcessNamespace: true
      expect: [shared-namespaces at spec.shareProcessNamespace]
    - name: Localhost with no profile
      set:
        spec.containers[0].securityContext.seccompProfile.type: Localhost
      expect: ["security-profile at spec.containers[0].securityContext.seccompProfile.localhostProfile"]
    - name: an annotation for no container
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/db: unconfined }
      expect: ['profile-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/db"]']
    - name: an annotation against its field
      set:
        metadata.annotations: { seccomp.security.alpha.kubernetes.io/pod: unconfined }
        spec.securityContext.seccompProfile.type: RuntimeDefault
      expect: ['profile-annotation at metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]']
    - name: a seccomp annotation alone
      set:
        metadata.annotations: { seccomp.security.alpha.kubernetes.io/pod: runtime/default }
      expect: ['deprecated-profile-annotation at metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]']
    - name: an AppArmor annotation alone
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect:
        - deprecated-profile-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/web"]
    - name: an AppArmor annotation that overrides the Pod's field
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
        spec.securityContext.appArmorProfile.type: RuntimeDefault
      expect:
        - deprecated-profile-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/web"]
    - name: an AppArmor annotation beside its field
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
        spec.containers[0].securityContext.appArmorProfile.type: Unconfined
    - name: a Windows user with a colon
      set:
        spec.containers[0].securityContext.windowsOptions.runAsUserName: "a:b"
      expect: ["windows-options at spec.containers[0].securityContext.windowsOptions.runAsUserName"]
    - name: HostProcess off the node's network
      set:
        spec.containers[0].securityContext.windowsOptions.hostProcess: true
      expect: ["host-process at spec.containers[0].securityContext.windowsOptions.hostProcess"]
    - name: a user ID on Windows
      set:
        spec.os.name: windows
        spec.containers[0].securityContext.runAsUser: 1000
      expect: ["operating-system at spec.containers[0].securityContext.runAsUser"]
    - name: negative groups
      set:
        spec.securityContext: { runAsGroup: -1, fsGroup: -1, supplementalGroups: [-1] }
      expect:
        - pod-security-context at spec.securityContext.fsGroup
        - user-id at spec.securityContext.runAsGroup
        - pod-security-context at spec.securityContext.supplementalGroups[0]
    - name: IDs past 31 bits
      set:
        spec.securityContext:
          runAsUser: 2147483648
          runAsGroup: 2147483648
          fsGroup: 2147483648
          supplementalGroups: [2147483648]
      expect:
        - pod-security-context at spec.securityContext.fsGroup
        - user-id at spec.securityContext.runAsGroup
        - user-id at spec.securityContext.runAsUser
        - pod-security-context at spec.securityContext.supplementalGroups[0]
    - name: unknown policies
      set:
        spec.securityContext: { supplementalGroupsPolicy: Replace, seLinuxChangePolicy: Never }
        spec.containers[0].securityContext.procMount: Masked
      expect:
        - proc-mount at spec.containers[0].securityContext.procMount
        - pod-security-context at spec.securityContext.seLinuxChangePolicy
        - pod-security-context at spec.securityContext.supplementalGroupsPolicy
    - name: SELinux by mount option
      set:
        spec.securityContext.seLinuxChangePolicy: MountOption
      expect: [pod-security-context at spec.securityContext.seLinuxChangePolicy]
    - name: sysctls with missing, malformed and repeated names
      set:
        spec.securityContext.sysctls: [{}, { name: a b }, { name: kernel.msgmax }, { name: kernel.msgmax }]
      expect:
        - sysctl at spec.securityContext.sysctls[0].name
        - sysctl at spec.securityContext.sysctls[1].name
        - sysctl at spec.securityContext.sysctls[3].name
    - name: a user namespace with the node's other namespaces
      set:
        spec.hostUsers: false
        spec.hostNetwork: true
        spec.hostPID: true
        spec.hostIPC: true
      expect:
        - shared-namespaces at spec.hostIPC
        - shared-namespaces at spec.hostNetwork
        - shared-namespaces at spec.hostPID
    - name: a user namespace with block devices
      set:
        spec.hostUsers: false
        spec.volumes: [{ name: disk, persistentVolumeClaim: { claimName: disk } }]
        spec.containers[0].volumeDevices: [{ name: disk, devicePath: /dev/a }]
        spec.initContainers: [{ name: init, image: a, volumeDevices: [{ name: disk, devicePath: /dev/a }] }]
      expect:
        - shared-namespaces at spec.containers[0].volumeDevices
        - shared-namespaces at spec.initContainers[0].volumeDevices
    - name: profiles with no type, an unknown type and an absolute path
      set:
        spec.securityContext: { seccompProfile: {}, appArmorProfile: { type: Strict } }
        spec.containers[0].securityContext.seccompProfile: { type: Localhost, localhostProfile: /audit.json }
      expect:
        - security-profile at spec.containers[0].securityContext.seccompProfile.localhostProfile
        - security-profile at spec.securityContext.appArmorProfile.type
        - security-profile at spec.securityContext.seccompProfile.type
    - name: a long AppArmor profile with a space after it
      set:
        spec.securityContext.appArmorProfile: { type: Localhost, localhostProfile: "a " }
      repeat:
        spec.securityContext.appArmorProfile.localhostProfile: 2048
      expect:
        - security-profile at spec.securityContext.appArmorProfile.localhostProfile
        - security-profile at spec.securityContext.appArmorProfile.localhostProfile
    - name: annotations with unknown profiles
      set:
        metadata.annotations:
          seccomp.security.alpha.kubernetes.io/pod: strict
          container.apparmor.security.beta.kubernetes.io/web: strict
      expect:
        - profile-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/web"]
        - profile-annotation at metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]
        - deprecated-profile-annotation at metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]
        - deprecated-profile-annotation at spec.containers[0]
    - name: a container's seccomp annotation
      set:
        metadata.annotations: { container.seccomp.security.alpha.kubernetes.io/web: runtime/default }
      expect: ["deprecated-profile-annotation at spec.containers[0]"]
    - name: credential specs that are malformed, empty or long
      set:
        spec.securityContext.windowsOptions: { gmsaCredentialSpecName: a b, gmsaCredentialSpec: "" }
        spec.containers[0].securityContext.windowsOptions.gmsaCredentialSpec: a
      repeat:
        spec.containers[0].securityContext.windowsOptions.gmsaCredentialSpec: 65537
      expect:
        - windows-options at spec.containers[0].securityContext.windowsOptions.gmsaCredentialSpec
        - windows-options at spec.securityContext.windowsOptions.gmsaCredentialSpec
        - windows-options at spec.securityContext.windowsOptions.gmsaCredentialSpecName
    - name: one HostProcess container of two
      set:
        spec.hostNetwork: true
        spec.containers[1]: { name: agent, image: a, securityContext: { windowsOptions: { hostProcess: true } } }
      expect: ["host-process at spec.containers[1].securityContext.windowsOptions.hostProcess"]
    - name: Windows options on Linux
      set:
        spec.os.name: linux
        spec.securityContext.windowsOptions: {}
      expect: [operating-system at spec.securityContext.windowsOptions]
    - name: a container's Linux settings on Windows
      set:
        spec.os.name: windows
        spec.containers[0].securityContext:
          runAsGroup: 1
          seLinuxOptions: {}
          seccompProfile: { type: Unconfined }
          appArmorProfile: { type: Unconfined }
          privileged: false
          allowPrivilegeEscalation: false
          capabilities: {}
          readOnlyRootFilesystem: true
          procMount: Default
      expect:
        - operating-system at spec.containers[0].securityContext.allowPrivilegeEscalation
        - operating-system at spec.containers[0].securityContext.appArmorProfile
        - operating-system at spec.containers[0].securityContext.capabilities
        - operating-system at spec.containers[0].securityContext.privileged
        - operating-system at spec.containers[0].securityContext.procMount
        - operating-system at spec.containers[0].securityContext.readOnlyRootFilesystem
        - operating-system at spec.containers[0].securityContext.runAsGroup
        - operating-system at spec.containers[0].securityContext.seLinuxOptions
        - operating-system at spec.containers[0].securityContext.seccompProfile
    - name: a Pod's Linux settings on Windows
      set:
        spec.os.name: windows
        spec.securityContext:
          fsGroup: 1
          fsGroupChangePolicy: Always
          supplementalGroups: [1]
          supplementalGroupsPolicy: Merge
          sysctls: [{ name: kernel.msgmax, value: "1" }]
          seLinuxChangePolicy: Recursive
      expect:
        - operating-system at spec.securityContext.fsGroup
        - operating-system at spec.securityContext.fsGroupChangePolicy
        - operating-system at spec.securityContext.seLinuxChangePolicy
        - operating-system at spec.securityContext.supplementalGroups
        - operating-system at spec.securityContext.supplementalGroupsPolicy
        - operating-system at spec.securityContext.sysctls
    - name: Linux namespaces on Windows
      set:
        spec.os.name: windows
        spec.hostPID: true
        spec.hostIPC: true
        spec.hostUsers: true
        spec.shareProcessNamespace: false
      expect:
        - operating-system at spec.hostIPC
        - operating-system at spec.hostPID
        - operating-system at spec.hostUsers
        - operating-system at spec.shareProcessNamespace
    - name: resources of a whole Pod on Windows
      set:
        spec.os.name: windows
        spec.resources.limits.cpu: 1
      expect: [operating-system at spec.resources]
