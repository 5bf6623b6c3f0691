apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: user-id
      reason: Linux has 31 bits for the number of a user or a group.
      each: [PodSecurityContext, SecurityContext]
      fields:
        runAsUser, runAsGroup: { min: 0, max: 2147483647 }

    - name: pod-security-context
      reason: The kubelet applies these to every container and volume.
      each: PodSecurityContext
      checks:
        - fields:
            fsGroup, supplementalGroups[]: { min: 0, max: 2147483647 }
            fsGroupChangePolicy: { enum: [Always, OnRootMismatch] }
            supplementalGroupsPolicy: { enum: [Merge, Strict] }
            seLinuxChangePolicy: { enum: [Recursive, MountOption] }
        - each: seLinuxChangePolicy
          kubernetes: <=1.36
          require: self != 'MountOption'
          message: MountOption needs the SELinuxMount feature gate, which is off by default.
          fix: Remove seLinuxChangePolicy.

    - name: sysctl
      reason: A sysctl in a namespace of the node would change the node.
      each: PodSecurityContext.sysctls
      checks:
        - fields:
            .: { unique: name }
            "[].name": { required: true, format: sysctl }
        - each: "[].name"
          variables:
            isOfNetwork: self.matches('^net[./]')
            isOfIpc: self.matches('^(fs[./]mqueue[./]|kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$)')
          require: >-
            !(has(enclosing.PodSpec.hostNetwork) && variables.isOfNetwork) &&
            !(has(enclosing.PodSpec.hostIPC) && variables.isOfIpc)
          message: ${self} cannot be set in a Pod that shares that namespace with its node.
          fix: Remove the sysctl, or hostNetwork and hostIPC.

    - name: privilege-escalation
      reason: A process with these privileges can always gain more.
      each: SecurityContext
      when: "!self.?allowPrivilegeEscalation.orValue(true)"
      require: "!self.?privileged.orValue(false) && !('CAP_SYS_ADMIN' in self.?capabilities.?add.orValue([]))"
      at: allowPrivilegeEscalation
      message: allowPrivilegeEscalation cannot be false in a container that is privileged or has CAP_SYS_ADMIN.
      fix: Remove one of the two.

    - name: proc-mount
      reason: An unmasked /proc is safe only in a user namespace.
      each: SecurityContext.procMount
      checks:
        - fields:
            .: { enum: [Default, Unmasked] }
        - require: self != 'Unmasked' || !enclosing.PodSpec.?hostUsers.orValue(true)
          message: Unmasked needs a user namespace.
          fix: Set hostUsers to false in the Pod's spec.

    - name: shared-namespaces
      reason: A Pod's namespaces are either its own or the node's.
      each: PodSpec
      checks:
        - each: shareProcessNamespace
          require: "!self || !has(enclosing.PodSpec.hostPID)"
          message: shareProcessNamespace cannot be used with hostPID.
          fix: Remove one of the two.
        - when: "!self.?hostUsers.orValue(true)"
          fields:
            hostNetwork, hostPID, hostIPC: { forbidden: true }
          message: A Pod with its own user namespace cannot share a namespace of the node.
          fix: Remove this, or hostUsers.
        - kubernetes: ">=1.34"
          when: "!self.?hostUsers.orValue(true)"
          fields:
            containers[].volumeDevices, initContainers[].volumeDevices: { forbidden: true }
          message: A Pod with its own user namespace cannot have block devices.
          fix: Remove this, or hostUsers.

    - name: security-profile
      reason: Only a profile on the node has a name.
      each: [SeccompProfile, AppArmorProfile]
      checks:
        - fields:
            type: { required: true, enum: [RuntimeDefault, Localhost, Unconfined] }
        - require: has(self.localhostProfile) == (self.type == 'Localhost')
          at: localhostProfile
          message: localhostProfile goes with the type Localhost, and with no other.
          fix: Set both, or neither.
        - when: key == 'seccompProfile'
          fields:
            localhostProfile: { format: relative-path }
        - when: key == 'appArmorProfile'
          fields:
            localhostProfile: { pattern: '^\S((?s).*\S)?$', maxSize: 4095 }

    - name: profile-annotation
      reason: These annotations are the older way to choose a profile, and must agree with the fields.
      each: [Pod, PodTemplateSpec]
      when: self.metadata.?annotations.orValue({}).exists(name, name.contains('.security.'))
      variables:
        pod: self.spec.securityContext
        containers: self.spec.?containers.orValue([]) + self.spec.?initContainers.orValue([])
      checks:
        - each: metadata.annotations[]
          when: key.matches('^(seccomp.security.alpha.kubernetes.io/pod$|container.seccomp.security.alpha.kubernetes.io/)')
          require: >-
            self in ['runtime/default', 'docker/default', 'unconfined'] ||
            self.startsWith('localhost/') && self.substring('localhost/'.size()).hasFormat('relative-path')
          message: ${quote(self)} is not a seccomp profile.
          fix: Use runtime/default, unconfined or localhost/PATH.
        - each: metadata.annotations[]
          when: key.startsWith('container.apparmor.security.beta.kubernetes.io/')
          require: self in ['', 'runtime/default', 'unconfined'] || self.startsWith('localhost/')
          message: ${quote(self)} is not an AppArmor profile.
          fix: Use runtime/default, unconfined or localhost/NAME.
        - each: metadata.annotations[]
          when: key.startsWith('container.apparmor.security.beta.kubernetes.io/')
          require: variables.containers.exists(container, container.name == key.split('/', 2)[1])
          message: The Pod has no container named ${quote(key.split('/', 2)[1])}.
          fix: End the annotation's key with the name of a container.
        - each: metadata.annotations[]
          variables:
            contexts: variables.containers.filter(each, key.endsWith('/' + each.name)).map(each, each.?securityContext.orValue({}))
            seccomp: variables.contexts.map(own, [?dyn(own).?seccompProfile]).flatten()
            appArmor: variables.contexts.map(own, [?dyn(own).?appArmorProfile.or(dyn(variables.pod).?appArmorProfile)]).flatten()
            # What the fields choose where this annotation applies.
            profiles: >-
              key == 'seccomp.security.alpha.kubernetes.io/pod' ? [?dyn(variables.pod).?seccompProfile] :
              key.startsWith('container.seccomp.security.alpha.kubernetes.io/') ? variables.seccomp :
              key.startsWith('container.apparmor.security.beta.kubernetes.io/') ? variables.appArmor : []
          require: >-
            variables.profiles.all(profile,
              profile.type == 'Localhost' ? self == 'localhost/' + profile.?localhostProfile.orValue('') :
              profile.type == 'Unconfined' ? self == 'unconfined' : self in ['runtime/default', 'docker/default'])
          message: The annotation chooses another profile than securityContext does.
          fix: Remove the annotation.

    - name: deprecated-profile-annotation
      reason: Fields of securityContext have replaced these annotations.
      action: warn
      each: [Pod, PodTemplateSpec]
      when: self.metadata.?annotations.orValue({}).exists(name, name.contains('.security.'))
      variables:
        annotations: self.metadata.annotations
        pod: self.spec.securityContext
      checks:
        - each: metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]
          kubernetes: ">=1.19"
          require: has(variables.pod.seccompProfile)
          message: The seccomp annotations have no effect from Kubernetes 1.27.
          fix: Use securityContext.seccompProfile.
        - each: ["spec.containers[]", "spec.initContainers[]"]
          kubernetes: ">=1.19"
          when: "'container.seccomp.security.alpha.kubernetes.io/' + self.name in variables.annotations"
          require: self.?securityContext.?seccompProfile.hasValue()
          message: The seccomp annotation of this container has no effect from Kubernetes 1.27.
          fix: Use securityContext.seccompProfile.
        - each: ["spec.containers[]", "spec.initContainers[]"]
          kubernetes: ">=1.30"
          when: "'container.apparmor.security.beta.kubernetes.io/' + self.name in variables.annotations"
          require: self.?securityContext.?appArmorProfile.or(variables.pod.?appArmorProfile).hasValue()
          message: The AppArmor annotation of this container is deprecated.
          fix: Use securityContext.appArmorProfile.

    - name: windows-options
      reason: Windows must be able to look up the account.
      each: WindowsSecurityContextOptions
      fields:
        gmsaCredentialSpecName: { format: dns-subdomain }
        gmsaCredentialSpec: { minSize: 1, maxSize: 65536 }
        runAsUserName: { format: windows-user }

    - name: host-process
      reason: A HostProcess Pod runs wholly on its node, network included.
      each: WindowsSecurityContextOptions.hostProcess
      variables:
        pod: enclosing.PodSpec
        shared: variables.pod.securityContext.?windowsOptions.?hostProcess.orValue(false)
        containers: variables.pod.?containers.orValue([]) + variables.pod.?initContainers.orValue([])
        settings: variables.containers.map(each, each.?securityContext.?windowsOptions.?hostProcess.orValue(variables.shared))
      checks:
        - require: variables.settings.all(setting, setting == self)
          message: hostProcess must be the same for the Pod and all its containers.
          fix: Set it once, in the Pod's securityContext.
        - require: "!self || has(variables.pod.hostNetwork)"
          message: A HostProcess Pod must use the network of its node.
          fix: Set hostNetwork to true.

    - name: operating-system
      reason: Each system has its own security settings.
      each: PodSpec
      when: has(self.os)
      variables: { os: self.os.name }
      checks:
        - each: [securityContext, "containers[].securityContext", "initContainers[].securityContext"]
          when: variables.os == 'linux'
          fields:
            windowsOptions: { forbidden: true }
        - each: [securityContext, "containers[].securityContext", "initContainers[].securityContext"]
          when: variables.os == 'windows'
          fields:
            runAsUser, runAsGroup, seLinuxOptions, seccompProfile, appArmorProfile: { forbidden: true }
        - each: ["containers[].securityContext", "initContainers[].securityContext"]
          when: variables.os == 'windows'
          fields:
            privileged, allowPrivilegeEscalation, capabilities, readOnlyRootFilesystem, procMount: { forbidden: true }
        - each: securityContext
          when: variables.os == 'windows'
          fields:
            fsGroup, fsGroupChangePolicy, supplementalGroups, supplementalGroupsPolicy: { forbidden: true }
            sysctls, seLinuxChangePolicy: { forbidden: true }
        - when: variables.os == 'windows'
          fields:
            hostPID, hostIPC, hostUsers, shareProcessNamespace, resources: { forbidden: true }
      message: A Pod for ${variables.os} cannot have this field.
      fix: Remove it, or correct os.name.
