apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: pod-security-baseline }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
    cronJob:
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: report }
      spec:
        schedule: "@daily"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{ name: report, image: busybox:1.37 }]
  cases:
    - name: a plain Pod passes
    - name: host namespaces
      set: { spec.hostPID: true, spec.hostIPC: false }
      expect:
        - { rule: host-namespaces, path: spec.hostPID, message: hostPID shares a namespace of the node with the Pod. }
    - name: a HostProcess Pod
      set: { spec.securityContext.windowsOptions.hostProcess: true }
      expect: [host-process at spec.securityContext.windowsOptions.hostProcess]
    - name: a privileged container
      set:
        spec.containers[0].securityContext.privileged: true
      expect: ["privileged at spec.containers[0].securityContext.privileged"]
    - name: a privileged init container in a CronJob
      object: cronJob
      set:
        spec.jobTemplate.spec.template.spec.initContainers:
          [{ name: setup, image: a, securityContext: { privileged: true } }]
      expect:
        - {
            rule: privileged,
            path: "spec.jobTemplate.spec.template.spec.initContainers[0].securityContext.privileged",
            message: 'Container "setup" is privileged',
          }
    - name: only the capability outside the list is denied
      set:
        spec.containers[0].securityContext.capabilities.add: [CHOWN, NET_RAW]
      expect: ["capabilities at spec.containers[0].securityContext.capabilities.add[1]"]
    - name: a hostPath volume
      set:
        spec.volumes: [{ name: cache }, { name: root, hostPath: { path: / } }]
      expect: ["volumes at spec.volumes[1].hostPath"]
    - name: a host port
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 0 }, { containerPort: 443, hostPort: 443 }]
      expect: ["host-ports at spec.containers[0].ports[1].hostPort"]
    - name: a probe of another host
      set: &probe
        spec.containers[0].livenessProbe.tcpSocket: { host: 192.0.2.1, port: 80 }
      expect: ["probe-hosts at spec.containers[0].livenessProbe.tcpSocket.host"]
    - { name: a probe of another host before 1.34, kubernetes: "1.33", set: *probe }
    - name: no AppArmor
      set: { spec.securityContext.appArmorProfile.type: Unconfined }
      expect: [apparmor at spec.securityContext.appArmorProfile.type]
    - name: no AppArmor, by annotation
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect:
        - apparmor-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/web"]
        - apparmor at spec.containers[0].securityContext.appArmorProfile.type
    - name: no AppArmor, by an annotation that the server does not yet copy into the field
      kubernetes: "1.29"
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect: ['apparmor-annotation at metadata.annotations["container.apparmor.security.beta.kubernetes.io/web"]']
    - name: an SELinux user and type
      set:
        spec.securityContext.seLinuxOptions: { user: root, type: spc_t, level: s0 }
      expect: [selinux at spec.securityContext.seLinuxOptions.type, selinux at spec.securityContext.seLinuxOptions.user]
    - name: container_engine_t
      set: &engine { spec.securityContext.seLinuxOptions.type: container_engine_t }
    - {
        name: container_engine_t before 1.31,
        kubernetes: "1.30",
        set: *engine,
        expect: [selinux at spec.securityContext.seLinuxOptions.type],
      }
    - name: an unmasked /proc in a user namespace
      set: &unmasked
        spec.hostUsers: false
        spec.containers[0].securityContext.procMount: Unmasked
    - {
        name: an unmasked /proc before 1.35,
        kubernetes: "1.34",
        set: *unmasked,
        expect: ["proc-mount at spec.containers[0].securityContext.procMount"],
      }
    - name: no seccomp
      set: { spec.securityContext.seccompProfile.type: Unconfined }
      expect: [seccomp at spec.securityContext.seccompProfile.type]
    - name: no seccomp, by annotation, before 1.19
      kubernetes: "1.18"
      set:
        metadata.annotations:
          container.seccomp.security.alpha.kubernetes.io/web: unconfined
          container.seccomp.security.alpha.kubernetes.io/absent: unconfined
      expect: ['seccomp-annotation at metadata.annotations["container.seccomp.security.alpha.kubernetes.io/web"]']
    - name: a sysctl that became safe in 1.32
      set: &sysctl
        spec.securityContext.sysctls: [{ name: net.ipv4.tcp_rmem, value: "1" }]
    - {
        name: that sysctl in 1.31,
        kubernetes: "1.31",
        set: *sysctl,
        expect: ["sysctls at spec.securityContext.sysctls[0].name"],
      }
    - name: the safe value of each field
      set:
        spec.hostPID: false
        spec.volumes: [{ name: cache, emptyDir: {} }]
        spec.containers[0].ports: [{ containerPort: 80 }]
        spec.containers[0].readinessProbe.tcpSocket.port: 80
        spec.containers[0].securityContext.privileged: false
        spec.containers[0].securityContext.windowsOptions.hostProcess: false
        spec.containers[0].securityContext.capabilities.add: [CHOWN]
        spec.containers[0].securityContext.appArmorProfile.type: RuntimeDefault
        spec.containers[0].securityContext.seccompProfile.type: RuntimeDefault
    - name: the runtime's seccomp profile as an annotation
      kubernetes: "1.18"
      set:
        metadata.annotations["seccomp.security.alpha.kubernetes.io/pod"]: runtime/default
