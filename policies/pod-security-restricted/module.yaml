apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: pod-security-restricted, version: 1.0.0 }
spec:
  description: The Restricted level of the Pod Security Standards, which adds current hardening practice to Baseline.
  extends: pod-security-baseline
  variables:
    volumeTypes: >-
      ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image', 'persistentVolumeClaim', 'projected',
       'secret']
  rules:
    - name: volumes
      reason: Other volume types attach storage without the access control of a claim.
      each: Volume
      variables:
        type: self.filter(field, field != 'name')[?0].orValue('unknown')
      require: variables.volumeTypes.exists(type, type in self)
      message: Volume ${quote(self.name)} is of type ${variables.type}, which reaches storage directly.
      fix: Use ${variables.volumeTypes.join(', ')}.

    - name: privilege-escalation
      reason: A setuid program in the image would give any process root.
      each: Container
      kubernetes: ">=1.8"
      when: &onLinux release < 25 || enclosing.PodSpec.?os.name.orValue('') != 'windows'
      require: self.?securityContext.allowPrivilegeEscalation == optional.of(false)
      at: securityContext.allowPrivilegeEscalation
      message: Container ${quote(self.name)} can gain privileges through setuid programs.
      fix: "Set securityContext.allowPrivilegeEscalation: false."
      mend: { set: { securityContext.allowPrivilegeEscalation: false } }

    - name: run-as-non-root
      reason: Root in a container is root on the node once it breaks out.
      each: PodSpec
      when: &withNodeUsers release < 35 || enclosing.PodSpec.?hostUsers.orValue(true)
      checks:
        - each:
            - securityContext.runAsNonRoot
            - containers[].securityContext.runAsNonRoot
            - initContainers[].securityContext.runAsNonRoot
            - ephemeralContainers[].securityContext.runAsNonRoot
          require: self
          message: runAsNonRoot is false, so a container may run as root.
          fix: Set it to true.
          mend: { set: { .: true } }
        - each: ["containers[]", "initContainers[]", "ephemeralContainers[]"]
          require: self.?securityContext.runAsNonRoot.or(enclosing.PodSpec.?securityContext.runAsNonRoot).hasValue()
          at: securityContext.runAsNonRoot
          message: Container ${quote(self.name)} may run as root.
          fix: "Set securityContext.runAsNonRoot: true on the Pod or the container."
          mend: { set: { securityContext.runAsNonRoot: true } }

    - name: run-as-user
      reason: Root in a container is root on the node once it breaks out.
      each: [PodSecurityContext.runAsUser, SecurityContext.runAsUser]
      kubernetes: ">=1.23"
      when: *withNodeUsers
      require: self != 0
      message: User 0 is root.
      fix: Use another user, such as 65532.
      mend: { set: { .: 65532 } }

    - name: seccomp
      reason: Without a seccomp filter a container can make any system call, and so reach more bugs of the kernel.
      each: SeccompProfile.type
      kubernetes: ">=1.19"
      when: *onLinux
      require: self in ['RuntimeDefault', 'Localhost']
      message: The seccomp profile is ${quote(self)}.
      fix: Use RuntimeDefault or Localhost.
      mend: { set: { .: RuntimeDefault } }

    - name: seccomp-required
      reason: A container gets no seccomp filter unless it asks for one.
      each: Container
      kubernetes: ">=1.19"
      when: *onLinux
      require: self.?securityContext.seccompProfile.or(enclosing.PodSpec.?securityContext.seccompProfile).hasValue()
      at: securityContext.seccompProfile
      message: Container ${quote(self.name)} has no seccomp profile.
      fix: "Set securityContext.seccompProfile.type: RuntimeDefault on the Pod or the container."
      mend: { set: { securityContext.seccompProfile.type: RuntimeDefault } }

    - name: capabilities
      reason: Few programs need any capability, and each widens what an intruder can do.
      each: Container
      when: *onLinux
      checks:
        - kubernetes: "<1.22"
          each: securityContext.capabilities.add[]
          require: self in variables.capabilities
          message: Container ${quote(enclosing.Container.name)} adds the capability ${quote(self)}.
          fix: Add only ${variables.capabilities.join(', ')}.
          mend: { remove: . }
        - kubernetes: ">=1.22"
          each: securityContext.capabilities.add[]
          require: self == 'NET_BIND_SERVICE'
          message: Container ${quote(enclosing.Container.name)} adds the capability ${quote(self)}.
          fix: Add only NET_BIND_SERVICE.
          mend: { remove: . }
        - kubernetes: ">=1.22"
          require: "'ALL' in self.?securityContext.capabilities.drop.orValue([])"
          at: securityContext.capabilities.drop
          message: Container ${quote(self.name)} keeps the runtime's default capabilities.
          fix: "Set securityContext.capabilities.drop: [ALL]."
          mend: { set: { securityContext.capabilities.drop: [ALL] } }

    - name: proc-mount
      reason: The masked parts of /proc tell about the node, and some of them change it.
      each: SecurityContext.procMount
      require: self == 'Default'
      message: Container ${quote(enclosing.Container.name)} unmasks /proc.
      fix: Remove procMount.
      mend: { remove: . }
