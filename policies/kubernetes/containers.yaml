apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: container
      reason: The kubelet needs a name and an image to start a container.
      each: Container
      fields:
        name: { required: true, format: dns-label }
        image: { required: true }
        imagePullPolicy: { enum: [Always, IfNotPresent, Never] }
        terminationMessagePolicy: { enum: [File, FallbackToLogsOnError] }

    - name: containers
      reason: Logs, exec and status all address a container by its name.
      each: PodSpec
      checks:
        - fields:
            containers: { required: true }
        - each: ["containers[]", "initContainers[]"]
          when: self.name != ''
          uniqueBy: self.name
          at: name
          message: Another container is already named ${quote(self.name)}.
          fix: Give each container, and each init container, its own name.

    - name: image-padding
      reason: No registry has an image with spaces around its name.
      each: ["Pod.spec.containers[].image", "Pod.spec.initContainers[].image"]
      require: self == self.trim()
      message: The image ${quote(self)} has white space around it.
      fix: Remove the white space.

    - name: container-port
      reason: Services and probes refer to a port by its number or its name.
      each: Container.ports
      fields:
        .: { unique: name }
        "[].name": { format: port-name }
        "[].containerPort": { required: true, min: 1, max: 65535 }
        "[].hostPort": { min: 1, max: 65535 }
        "[].protocol": { enum: [TCP, UDP, SCTP] }

    - name: host-port
      reason: A port of the node can be bound once.
      each: PodSpec
      checks:
        - each: containers[].ports[].hostPort
          uniqueBy: "[dyn(self), dyn(enclosing.ContainerPort.protocol), dyn(enclosing.ContainerPort.?hostIP)]"
        # Init containers run in turn, so each may use a port that another does.
        - each: initContainers[].ports[].hostPort
          uniqueBy: >-
            [dyn(self), dyn(enclosing.ContainerPort.protocol), dyn(enclosing.ContainerPort.?hostIP),
             dyn(enclosing.Container.name)]
      message: Port ${self} of the node is already taken in this Pod.
      fix: Use another port.

    - name: host-network-port
      reason: On the node's network nothing translates between the two ports.
      each: PodSpec
      when: has(self.hostNetwork)
      checks:
        - each: containers[].ports[].hostPort
          require: self == enclosing.ContainerPort.containerPort
          message: With hostNetwork, hostPort must be the same as containerPort.
          fix: Set it to ${enclosing.ContainerPort.containerPort}, or remove it.

    - name: repeated-port
      reason: kubectl merges ports by their number and protocol, and a Service takes the first port of a name.
      action: warn
      each: PodSpec
      variables:
        ports: (self.?initContainers.orValue([]) + self.?containers.orValue([])).map(c, c.?ports.orValue([])).flatten()
      checks:
        - each: ["initContainers[].ports[]", "containers[].ports[]"]
          # One port may be published on several ports or addresses of the node.
          variables:
            namesakes: variables.ports.filter(port, port.containerPort == self.containerPort && port.protocol == self.protocol)
            onSameHostPort: variables.namesakes.filter(port, !has(port.hostPort) || port.hostPort == self.hostPort)
            onSameAddress: >-
              variables.onSameHostPort.filter(port,
                !has(port.hostPort) || !has(port.hostIP) || !has(self.hostIP) || port.hostIP == self.hostIP)
          when: "!has(self.hostPort) || variables.onSameAddress.size() > 1"
          uniqueBy: "[dyn(self.containerPort), dyn(self.protocol)]"
          message: Port ${self.containerPort}/${self.protocol} is declared twice in this Pod.
          fix: Remove one of the two.
        - each: ["initContainers[].ports[].name", "containers[].ports[].name"]
          kubernetes: ">=1.33"
          uniqueBy: self
          message: Another port of this Pod is already named ${quote(self)}, and Services will use that one.
          fix: Give each port its own name.

    - name: host-ip-without-port
      reason: hostIP only says where hostPort is bound.
      action: warn
      each: ContainerPort.hostIP
      require: has(enclosing.ContainerPort.hostPort)
      message: hostIP has no effect without hostPort.
      fix: Add hostPort, or remove hostIP.

    - name: container-restart-policy
      reason: A container's own restart policy makes a sidecar of an init container. From 1.35 it can do more.
      each: PodSpec
      checks:
        - each: containers[].restartPolicy
          kubernetes: <1.34
          require: "false"
          message: Before Kubernetes 1.35 only an init container can have a restartPolicy.
          fix: Move restartPolicy up to the Pod's spec, or remove it.
        - each: initContainers[].restartPolicy
          kubernetes: <1.35
          fields:
            .: { enum: [Always] }
        - each: ["containers[].restartPolicy", "initContainers[].restartPolicy"]
          kubernetes: ">=1.35"
          fields:
            .: { enum: [Always, OnFailure, Never] }

    - name: restart-rules
      reason: The kubelet decides by these rules whether to restart a container.
      each: Container
      kubernetes: ">=1.35"
      when: has(self.restartPolicyRules)
      fields:
        restartPolicy, restartPolicyRules[].exitCodes: { required: true }
        restartPolicyRules: { maxSize: 20 }
        restartPolicyRules[].action: { required: true, enum: [Restart, RestartAllContainers] }
        restartPolicyRules[].exitCodes.operator: { required: true, enum: [In, NotIn] }
        restartPolicyRules[].exitCodes.values: { maxSize: 255 }

    - name: restart-all-containers
      reason: These need the RestartAllContainersOnContainerExits feature gate, which is on from 1.36.
      each: Container.restartPolicyRules
      kubernetes: ">=1.35 <1.36"
      when: self != oldSelf
      checks:
        - each: "[].action"
          require: self != 'RestartAllContainers'
          message: The action RestartAllContainers needs Kubernetes 1.36.
          fix: Use Restart.
        - when: enclosing.Container in enclosing.PodSpec.?initContainers.orValue([])
          require: enclosing.Container.?restartPolicy != optional.of('Always')
          message: Before Kubernetes 1.36 a sidecar cannot have restartPolicyRules.
          fix: Remove them.

    - name: init-container
      reason: An init container runs to its end before the next starts, unless it is a sidecar.
      each: PodSpec.initContainers[]
      when: self.?restartPolicy.orValue('') != 'Always'
      fields:
        lifecycle, livenessProbe, readinessProbe, startupProbe: { forbidden: true }
      message: Only a sidecar among the init containers can have probes and lifecycle hooks.
      fix: "Remove it, or make the container a sidecar with restartPolicy: Always."

    - name: ephemeral-containers
      reason: They are added to a running Pod through a subresource.
      each: PodSpec
      require: "!has(self.ephemeralContainers) || variables.isPod && oldSelf.?ephemeralContainers.hasValue()"
      at: ephemeralContainers
      message: Ephemeral containers cannot be set in a manifest.
      fix: Remove them, and use kubectl debug.

    - name: resize-policy
      reason: Only CPU and memory can be resized in place.
      each: Container.resizePolicy
      checks:
        - fields:
            .: { unique: resourceName }
            "[].resourceName": { required: true, enum: [cpu, memory] }
            "[].restartPolicy": { required: true, enum: [NotRequired, RestartContainer] }
        - each: "[].restartPolicy"
          require: self != 'RestartContainer' || enclosing.PodSpec.restartPolicy != 'Never'
          message: A resize cannot restart a container of a Pod that never restarts.
          fix: Use NotRequired.

    - name: init-container-resize
      reason: An init container that has run to its end is not started again.
      each: PodSpec.initContainers[].resizePolicy[].restartPolicy
      kubernetes: ">=1.36"
      when: self == 'RestartContainer' && enclosing.Container.?restartPolicy != optional.of('Always')
      # An object that has it already may keep it.
      require: self == oldSelf
      message: A resize cannot restart an init container that is no sidecar.
      fix: Use NotRequired.
