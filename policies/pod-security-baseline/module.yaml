apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: pod-security-baseline, version: 1.0.0 }
spec:
  description: The Baseline level of the Pod Security Standards, which stops the known ways to gain privileges.
  variables:
    capabilities: >-
      ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP',
       'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']
    # Each with the first release that counts it as safe.
    sysctls: >-
      {
        'kernel.shm_rmid_forced': 0,
        'net.ipv4.ip_local_port_range': 0,
        'net.ipv4.ip_unprivileged_port_start': 0,
        'net.ipv4.ping_group_range': 0,
        'net.ipv4.tcp_syncookies': 0,
        'net.ipv4.ip_local_reserved_ports': 27,
        'net.ipv4.tcp_fin_timeout': 29,
        'net.ipv4.tcp_keepalive_intvl': 29,
        'net.ipv4.tcp_keepalive_probes': 29,
        'net.ipv4.tcp_keepalive_time': 29,
        'net.ipv4.tcp_rmem': 32,
        'net.ipv4.tcp_wmem': 32,
        'net.ipv4.tcp_notsent_lowat': 37,
        'net.ipv4.tcp_slow_start_after_idle': 37
      }
  rules:
    - name: host-namespaces
      reason: A Pod in the node's namespaces sees its processes, its memory segments or its traffic.
      each: PodSpec
      checks:
        - each: [hostNetwork, hostPID, hostIPC]
          require: "!self"
      message: ${key} shares a namespace of the node with the Pod.
      fix: Remove ${key}.
      mend: { remove: . }

    - name: host-process
      reason: A HostProcess container runs as a process of the Windows node.
      each: WindowsSecurityContextOptions.hostProcess
      require: "!self"
      message: A HostProcess container has full access to its Windows node.
      fix: Remove hostProcess.

    - name: privileged
      reason: A privileged container has every capability and every device of the node.
      each: SecurityContext.privileged
      require: "!self"
      message: Container ${quote(enclosing.Container.name)} is privileged, which gives it full access to the node.
      fix: Remove privileged, and add only the capabilities that the container needs.
      mend: { remove: . }

    - name: capabilities
      reason: Capabilities beyond the runtime's default set let a process break out of its container.
      each: Capabilities.add[]
      require: self in variables.capabilities
      message: Container ${quote(enclosing.Container.name)} adds the capability ${quote(self)}.
      fix: Add only ${variables.capabilities.join(', ')}.
      mend: { remove: . }

    - name: volumes
      reason: Through the node's files a Pod can read other Pods' secrets, and take the node over.
      each: Volume
      require: "!has(self.hostPath)"
      at: hostPath
      message: Volume ${quote(self.name)} opens the node's file system to the Pod.
      fix: Use an emptyDir, a ConfigMap or a PersistentVolumeClaim.

    - name: host-ports
      reason: A host port bypasses Services and network policies.
      each: ContainerPort
      require: self.?hostPort.orValue(0) == 0
      at: hostPort
      message: Container ${quote(enclosing.Container.name)} takes port ${self.hostPort} of the node.
      fix: Remove hostPort, and reach the Pod through a Service.

    - name: probe-hosts
      reason: The kubelet makes the call from the node, where no network policy holds.
      each: [HTTPGetAction, TCPSocketAction]
      kubernetes: ">=1.34"
      require: self.?host.orValue('') == ''
      at: host
      message: A probe or hook with a host makes the kubelet call ${quote(self.host)} from the node.
      fix: Remove host, so that the call goes to the Pod.

    - name: apparmor
      reason: AppArmor limits what a process can do to files and to the kernel.
      each: AppArmorProfile.type
      require: self in ['RuntimeDefault', 'Localhost']
      message: The AppArmor profile is ${quote(self)}.
      fix: Use RuntimeDefault or Localhost.

    - name: apparmor-annotation
      reason: The annotation chooses an AppArmor profile, as the field does.
      each: ["Pod.metadata.annotations[]", "PodTemplateSpec.metadata.annotations[]"]
      when: key.startsWith('container.apparmor.security.beta.kubernetes.io/')
      require: self in ['', 'runtime/default'] || self.startsWith('localhost/')
      message: The AppArmor profile is ${quote(self)}.
      fix: Use runtime/default or localhost/NAME.

    - name: selinux
      reason: Another SELinux user, role or type lifts the confinement of containers.
      each: SELinuxOptions
      checks:
        - each: type
          require: >-
            self in ['', 'container_t', 'container_init_t', 'container_kvm_t']
            || (self == 'container_engine_t' && release >= 31)
          message: The SELinux type ${quote(self)} is not one for containers.
          fix: Remove it, or use container_t, container_init_t or container_kvm_t.
        - each: [user, role]
          require: self == ''
          message: The SELinux ${key} is set to ${quote(self)}.
          fix: Remove ${key}.

    - name: proc-mount
      reason: The masked parts of /proc tell about the node, and some of them change it.
      each: SecurityContext.procMount
      when: release < 35 || enclosing.PodSpec.?hostUsers.orValue(true)
      require: self == 'Default'
      message: Container ${quote(enclosing.Container.name)} unmasks /proc.
      fix: Remove procMount.

    - name: seccomp
      reason: Without a seccomp filter a container can make any system call, and so reach more bugs of the kernel.
      each: SeccompProfile.type
      kubernetes: ">=1.19"
      require: self in ['RuntimeDefault', 'Localhost']
      message: The seccomp profile is ${quote(self)}.
      fix: Use RuntimeDefault or Localhost.

    - name: seccomp-annotation
      reason: Before 1.19 an annotation chooses the seccomp profile.
      each: [Pod, PodTemplateSpec]
      kubernetes: "<1.19"
      variables:
        containers: >-
          self.?spec.containers.orValue([]).map(c, c.name)
          + self.?spec.initContainers.orValue([]).map(c, c.name)
          + self.?spec.ephemeralContainers.orValue([]).map(c, c.name)
      checks:
        - each: metadata.annotations[]
          when: >-
            key == 'seccomp.security.alpha.kubernetes.io/pod'
            || variables.containers.exists(name, key == 'container.seccomp.security.alpha.kubernetes.io/' + name)
          require: self in ['runtime/default', 'docker/default'] || self.startsWith('localhost/')
          message: The seccomp profile is ${quote(self)}.
          fix: Use runtime/default or localhost/NAME.

    - name: sysctls
      reason: An unsafe sysctl reaches the other Pods of the node.
      each: Sysctl.name
      require: self in variables.sysctls && release >= variables.sysctls[self]
      message: The sysctl ${quote(self)} is not one of those that Kubernetes 1.${release} counts as safe.
      fix: Remove it, or set it on the node.
