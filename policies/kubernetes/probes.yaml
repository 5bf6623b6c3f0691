apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: probe
      reason: The kubelet runs one kind of test, on a schedule.
      each: Probe
      fields:
        .: { exactlyOne: [exec, httpGet, tcpSocket, grpc] }
        initialDelaySeconds, timeoutSeconds, periodSeconds, successThreshold, failureThreshold: { min: 0 }
        terminationGracePeriodSeconds: { min: 1 }

    - name: probe-success-threshold
      reason: One success shows that a container lives, or has started.
      each: [Container.livenessProbe.successThreshold, Container.startupProbe.successThreshold]
      require: self == 1
      message: Only a readiness probe can have a successThreshold other than 1.
      fix: Remove successThreshold.

    - name: readiness-grace-period
      reason: A failed readiness probe stops nothing.
      each: Container.readinessProbe
      fields:
        terminationGracePeriodSeconds: { forbidden: true }

    - name: lifecycle-hook
      reason: A hook does one thing.
      each: LifecycleHandler
      fields:
        .: { exactlyOne: [exec, httpGet, tcpSocket, sleep] }

    - name: handler
      reason: A probe or a hook must say what to run or to call.
      each: [Probe, LifecycleHandler]
      fields:
        exec.command: { required: true }
        httpGet.port, tcpSocket.port: { required: true, min: 1, max: 65535, format: port-name }
        httpGet.scheme: { enum: [HTTP, HTTPS] }
        httpGet.httpHeaders[].name: { required: true, format: header-name }

    - name: grpc-port
      reason: A gRPC probe takes a port's number, and no name.
      each: GRPCAction
      fields:
        port: { required: true, min: 1, max: 65535 }

    - name: sleep
      reason: The container is killed at the end of the grace period.
      each: SleepAction
      kubernetes: ">=1.30"
      checks:
        - kubernetes: <1.33
          fields:
            seconds: { min: 1 }
        - kubernetes: ">=1.33"
          fields:
            seconds: { min: 0 }
        - require: self.seconds <= enclosing.PodSpec.terminationGracePeriodSeconds
          at: seconds
          message: The sleep is longer than the grace period of ${enclosing.PodSpec.terminationGracePeriodSeconds} seconds.
          fix: Shorten it, or raise terminationGracePeriodSeconds.
