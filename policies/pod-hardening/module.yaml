apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: pod-hardening, version: 1.0.0 }
spec:
  description: Hardening that the Pod Security Standards leave out, or that suits Pods which cannot meet them.
  params:
    hostPaths:
      description: Folders of the node that may be mounted, with all below them.
      type: array
      items: { type: string }
      default: [/var/log]
  rules:
    - name: read-only-root
      reason: An intruder cannot drop a tool, or change the program, on a file system that is read-only.
      each: ["PodSpec.containers[]", "PodSpec.initContainers[]"]
      when: enclosing.PodSpec.?os.name.orValue('') != 'windows'
      require: self.?securityContext.readOnlyRootFilesystem.orValue(false)
      at: securityContext.readOnlyRootFilesystem
      message: Container ${quote(self.name)} can write to its own image.
      fix: "Set readOnlyRootFilesystem: true, and mount an emptyDir where it must write."

    - name: unused-token
      reason: Few workloads call the API server, and the token is the first thing that an intruder takes.
      action: warn
      each: PodSpec
      when: self.?serviceAccountName.orValue('default') == 'default'
      require: "!self.?automountServiceAccountToken.orValue(true)"
      at: automountServiceAccountToken
      message: The Pod gets the token of the default ServiceAccount.
      fix: "Set automountServiceAccountToken: false, or give it a ServiceAccount of its own."

    - name: host-path
      reason: Most folders of a node lead to root on it. The socket of the container runtime does so at once.
      each: HostPathVolumeSource.path
      require: "!self.contains('..') && params.hostPaths.exists(folder, (self + '/').startsWith(folder.endsWith('/') ? folder : folder + '/'))"
      message: ${quote(self)} of the node cannot be mounted.
      fix: Use another kind of volume.

    - name: host-path-read-only
      reason: A container that can write to the node can plant links and files that root will follow.
      each: Container.volumeMounts[]
      when: enclosing.PodSpec.?volumes.orValue([]).exists(volume, volume.name == self.name && has(volume.hostPath))
      require: self.?readOnly.orValue(false)
      at: readOnly
      message: The container can write to the node through ${quote(self.name)}.
      fix: "Set readOnly: true."

    - name: shared-processes
      reason: Each container can then read the environment and the files of the others.
      action: warn
      each: PodSpec
      require: "!self.?shareProcessNamespace.orValue(false)"
      at: shareProcessNamespace
      message: The containers of this Pod see each other's processes.
      fix: Remove shareProcessNamespace.

    - name: control-plane-toleration
      reason: A Pod that breaks out on a control plane node has the keys of the cluster.
      each: PodSpec.tolerations[]
      when: self.?effect.orValue('NoSchedule') == 'NoSchedule' && object.kind != 'DaemonSet'
      require: has(self.key) && !(self.key in ['node-role.kubernetes.io/control-plane', 'node-role.kubernetes.io/master'])
      message: The Pod may run on the control plane.
      fix: Tolerate only the taints of the nodes that it needs.

    - name: system-priority
      reason: These classes evict any other Pod to make room.
      each: PodSpec.priorityClassName
      when: object.metadata.?namespace.orValue('') != 'kube-system'
      require: "!self.startsWith('system-')"
      message: ${self} is for the components of the cluster.
      fix: Use a PriorityClass of your own.
