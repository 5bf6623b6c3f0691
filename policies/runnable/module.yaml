apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: runnable, version: 1.0.0 }
spec:
  description: Objects that the server accepts and that cannot work. Only what certainly fails is denied.
  rules:
    - name: tiny-memory-limit
      reason: No container starts in less than a mebibyte. A lowercase m means thousandths of a byte.
      each: ResourceRequirements.limits.memory
      when: isQuantity(self) && sign(quantity(self)) > 0
      require: "!quantity(self).isLessThan(quantity('1Mi'))"
      message: A memory limit of ${self} is too small for any container.
      fix: Write mebibytes as Mi, as in 512Mi.
      mend: &inMebibytes
        when: self.matches('^[0-9]+m$')
        set: { .: "${self.replace('m', 'Mi')}" }

    - name: tiny-storage-limit
      reason: The kubelet evicts a Pod as soon as it has written more than its limit.
      action: warn
      each: [ResourceRequirements.limits.ephemeral-storage, EmptyDirVolumeSource.sizeLimit]
      when: isQuantity(self) && sign(quantity(self)) > 0
      require: "!quantity(self).isLessThan(quantity('4Ki'))"
      message: A limit of ${self} is less than one block of a disk.
      fix: Write mebibytes as Mi, as in 512Mi.
      mend: *inMebibytes

    - name: removed-volume-plugin
      reason: The API still takes these volumes, but the kubelet has lost the code to mount them.
      each:
        - CephFSVolumeSource
        - CephFSPersistentVolumeSource
        - FlockerVolumeSource
        - GitRepoVolumeSource
        - GlusterfsVolumeSource
        - GlusterfsPersistentVolumeSource
        - PhotonPersistentDiskVolumeSource
        - QuobyteVolumeSource
        - RBDVolumeSource
        - RBDPersistentVolumeSource
        - ScaleIOVolumeSource
        - ScaleIOPersistentVolumeSource
        - StorageOSVolumeSource
        - StorageOSPersistentVolumeSource
      variables:
        removed: >-
          {'photonPersistentDisk': 16, 'scaleIO': 22, 'flocker': 25, 'quobyte': 25, 'storageos': 25, 'glusterfs': 26,
           'cephfs': 31, 'rbd': 31, 'gitRepo': 36}[key]
      require: release < variables.removed
      message: No node can mount ${key} volumes since Kubernetes 1.${variables.removed}.
      fix: "Use ${key == 'gitRepo' ? 'an init container that clones into an emptyDir' : 'a CSI driver'}."

    - name: disabled-volume-plugin
      reason: The kubelet only mounts this volume while a feature gate that is off by default is on.
      action: warn
      each: GitRepoVolumeSource
      require: release < 33 || release >= 36
      message: Since Kubernetes 1.33 a node mounts no gitRepo volume, unless its GitRepoVolumeDriver gate is on.
      fix: Use an init container that clones into an emptyDir.

    - name: root-forbidden
      reason: The kubelet refuses to start a container as user 0 under runAsNonRoot.
      each: Container
      variables:
        pod: "enclosing.PodSpec == null ? dyn({}) : dyn(enclosing.PodSpec)"
      when: >-
        self.?securityContext.runAsNonRoot.or(variables.pod.?securityContext.runAsNonRoot).orValue(false) == true &&
        variables.pod.?os.name.orValue('') != 'windows'
      require: self.?securityContext.runAsUser.or(variables.pod.?securityContext.runAsUser).orValue(1) != 0
      at: securityContext.runAsUser
      message: Container ${quote(self.name)} runs as user 0, which runAsNonRoot forbids.
      fix: "Use another user, or set runAsNonRoot: false on the container."

    - name: probe-port
      reason: A probe whose port cannot be found never succeeds, so the Pod never gets ready.
      each:
        - Container.readinessProbe.httpGet.port
        - Container.readinessProbe.tcpSocket.port
        - Container.startupProbe.httpGet.port
        - Container.startupProbe.tcpSocket.port
      when: &isNamed type(self) == string && self.hasFormat('port-name')
      variables: &ports
        names: enclosing.Container.?ports.orValue([]).map(port, port.?name.orValue(''))
      require: &isDeclared self in variables.names
      message: &noPort Container ${quote(enclosing.Container.name)} has no port named ${quote(self)}.${didYouMean(self, variables.names)}
      fix: &namePort Name one of the container's own ports, or give a number.

    - name: liveness-port
      reason: The kubelet passes over a liveness probe whose port cannot be found, and fails such a hook.
      action: warn
      each:
        - Container.livenessProbe.httpGet.port
        - Container.livenessProbe.tcpSocket.port
        - LifecycleHandler.httpGet.port
      when: *isNamed
      variables: *ports
      require: *isDeclared
      message: *noPort
      fix: *namePort

    - name: stateful-set-name
      reason: Each Pod gets a label with the name, a dash and a hash of about ten characters, and a label holds 63.
      each: StatefulSet.metadata.name
      require: self.size() <= 55
      message: With a name of ${self.size()} characters the StatefulSet can create no Pod.
      fix: &shorten Use at most 52 characters.

    - name: stateful-set-name-risk
      reason: The length of the hash in the label controller-revision-hash changes with the template.
      action: warn
      each: StatefulSet.metadata.name
      require: self.size() <= 52 || self.size() > 55
      message: With a name of ${self.size()} characters most revisions of the StatefulSet can create no Pod.
      fix: *shorten

    - name: refused-pods
      reason: The server checks more of a Pod than of a template, so the controller would never get one created.
      each: PodTemplateSpec
      variables:
        spec: self.spec
        # OpenShift fills in a blank image.
        hasImageTrigger: >-
          object.kind == 'DeploymentConfig' || 'image.openshift.io/triggers' in object.metadata.?annotations.orValue({})
      checks:
        - each: ["spec.containers[].image", "spec.initContainers[].image"]
          require: self == self.trim() || variables.hasImageTrigger
          message: The server refuses a Pod whose image has white space around it.
          fix: Remove the white space.
        - each: spec.schedulingGates
          require: "!has(variables.spec.nodeName)"
          message: The server refuses a Pod that has both scheduling gates and a nodeName.
          fix: Remove one of the two.
        - each: spec.overhead
          require: has(variables.spec.runtimeClassName)
          message: The server refuses a Pod that has an overhead and no RuntimeClass.
          fix: Remove overhead.
        - each: spec.containers[].ports[]
          when: variables.spec.?hostNetwork.orValue(false) == true
          uniqueBy: "[dyn(self.containerPort), dyn(self.protocol), dyn(self.?hostIP)]"
          at: containerPort
          message: On the node's network each port is a host port, and the server refuses a Pod that takes one twice.
          fix: Declare the port once.

    - name: template-priority
      reason: The server refuses a Pod whose priority is not that of its PriorityClass, or of the default one.
      action: warn
      each: PodTemplateSpec.spec
      when: "!has(self.priorityClassName)"
      checks:
        - require: self.?priority.orValue(0) == 0
          at: priority
        - require: self.?preemptionPolicy.orValue('') != 'Never'
          at: preemptionPolicy
      message: The Pods are refused, unless the cluster's default PriorityClass has this very value.
      fix: Remove the field, and set priorityClassName.

    - name: image-name
      reason: The kubelet reports InvalidImageName, unless something replaces the image first.
      action: warn
      each: Container.image
      when: self.trim() != ''
      require: parseImage(self.trim()).hasValue()
      message: ${quote(self)} is not the name of an image.
      fix: Write registry/repository:tag, with the repository in lowercase.

    - name: command-in-one-word
      reason: No shell splits a command, so the runtime looks for a program whose name has spaces.
      action: warn
      each: [Container.command, ExecAction.command]
      when: self.size() > 0
      require: "!self[0].matches('^[\\\\w./-]+ +[-/\\\\w]')"
      at: "[0]"
      message: There is hardly a program named ${quote(self[0])}.
      fix: Make each word an item of the list, or run it with [sh, -c, ...].

    - name: variable-order
      reason: $(NAME) is only replaced by a variable that stands earlier in the list.
      action: warn
      each: Container.env
      when: self.exists(variable, variable.?value.orValue('').contains('$('))
      variables:
        positions: self.map(variable, variable.name)
      checks:
        - each: "[]"
          when: self.?value.orValue('').contains('$(') && !has(enclosing.Container.envFrom)
          require: >-
            self.value.replace('$$', '').findAll('[$][(][^)]+[)]')
              .map(reference, reference.substring(2, reference.size() - 1))
              .all(name, variables.positions.indexOf(name) <= key)
          at: value
          message: ${quote(self.name)} refers to a variable that is set after it, so the reference stays as it is.
          fix: Move it below the variables that it uses.

    - name: decimal-file-mode
      reason: Without a leading zero the number is decimal, which gives other permissions than it seems to.
      action: warn
      each:
        - ConfigMapVolumeSource.defaultMode
        - SecretVolumeSource.defaultMode
        - ProjectedVolumeSource.defaultMode
        - KeyToPath.mode
      require: "!(self in [400, 440, 444, 500])"
      message: Mode ${self} is ${'%o'.format([self])} in octal.
      fix: Write 0${self} in YAML.

    - name: capability-prefix
      reason: The runtime adds CAP_ itself, and containerd does not find the doubled name.
      action: warn
      each: ["Capabilities.add[]", "Capabilities.drop[]"]
      require: "!self.startsWith('CAP_')"
      message: ${quote(self)} may be ignored or refused on the node.
      fix: Write ${self.substring(4)}.

    - name: date-never-comes
      reason: The controller never starts a Job for a day that the month does not have.
      action: warn
      each: CronJobSpec
      when: "!self.suspend"
      require: "!self.schedule.matches('(?i)^\\\\S+ +\\\\S+ +(3[01] +(0?2|feb)|31 +(0?[469]|11|apr|jun|sep|nov)) +[*?] *$')"
      at: schedule
      message: ${quote(self.schedule)} never comes.
      fix: "Correct the date, or set suspend: true."
