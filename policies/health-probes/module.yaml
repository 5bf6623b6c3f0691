apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: health-probes, version: 1.0.0 }
spec:
  description: Long-running containers tell the kubelet how they are, in a way that does no harm.
  params:
    requireLiveness:
      { description: Every long-running container needs a liveness probe., type: boolean, default: false }
  rules:
    - name: readiness
      reason: Without a readiness probe a Pod gets traffic before it listens, and a bad rollout is never stopped.
      each: PodSpec.containers[]
      when: enclosing.PodSpec.restartPolicy == 'Always' && has(self.ports)
      require: has(self.readinessProbe)
      at: readinessProbe
      message: Container ${quote(self.name)} serves a port and has no readiness probe.
      fix: Add a readinessProbe.

    - name: liveness
      reason: Only a liveness probe restarts a process that hangs.
      each: PodSpec.containers[]
      when: params.requireLiveness && enclosing.PodSpec.restartPolicy == 'Always'
      require: has(self.livenessProbe)
      at: livenessProbe
      message: Container ${quote(self.name)} has no liveness probe.
      fix: Add a livenessProbe that checks the process alone, and nothing that it depends on.

    - name: liveness-after-readiness
      reason: With one check for both, an overloaded Pod is killed when it should only be spared traffic.
      action: warn
      each: Container
      when: has(self.livenessProbe) && has(self.readinessProbe)
      variables:
        livenessPatience: self.livenessProbe.periodSeconds * self.livenessProbe.failureThreshold
        readinessPatience: self.readinessProbe.periodSeconds * self.readinessProbe.failureThreshold
        isSameCheck: >-
          ['exec', 'httpGet', 'tcpSocket', 'grpc'].all(handler,
            dyn(self.livenessProbe)[?handler] == dyn(self.readinessProbe)[?handler])
      require: variables.livenessPatience > variables.readinessPatience || !variables.isSameCheck
      at: livenessProbe
      message: The liveness probe makes the same check as the readiness probe, and gives up as soon.
      fix: Give it its own check, or a higher failureThreshold.

    - name: declared-port
      reason: A probe on a port that the container does not declare is most often left from an earlier version.
      action: warn
      each: [Probe.httpGet.port, Probe.tcpSocket.port, Probe.grpc.port]
      when: type(self) == int && has(enclosing.Container.ports)
      require: enclosing.Container.ports.exists(port, port.containerPort == self)
      message: Container ${quote(enclosing.Container.name)} does not declare port ${self}.
      fix: Correct the port, or add it to ports.

    - name: single-failure
      reason: One slow answer, as in a pause for garbage collection, then restarts the container.
      action: warn
      each: Container.livenessProbe
      require: self.failureThreshold > 1
      at: failureThreshold
      message: A single failed probe restarts the container.
      fix: Use a failureThreshold of 3 or more.

    - name: slow-start
      reason: A long initial delay leaves every start unwatched for that long, and still kills a slower one.
      action: warn
      each: Container
      when: "!has(self.startupProbe)"
      require: self.?livenessProbe.initialDelaySeconds.orValue(0) <= 120
      at: livenessProbe.initialDelaySeconds
      message: The liveness probe waits ${self.livenessProbe.initialDelaySeconds} seconds for the container to start.
      fix: Use a startupProbe in place of the delay.

    - name: time-to-stop
      reason: The container is killed when the grace period ends, and the preStop hook counts against it.
      action: warn
      each: Container.lifecycle.preStop.sleep.seconds
      require: self < enclosing.PodSpec.terminationGracePeriodSeconds
      message: The hook uses up the whole grace period, so the process gets no time to stop.
      fix: Raise terminationGracePeriodSeconds.
