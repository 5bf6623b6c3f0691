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
    - name: every kind of handler
      set:
        spec.containers[0].livenessProbe: { httpGet: { port: http, httpHeaders: [{ name: X-Probe, value: a }] } }
        spec.containers[0].readinessProbe: { grpc: { port: 9000 }, successThreshold: 2 }
        spec.containers[0].startupProbe: { tcpSocket: { port: 80 } }
        spec.containers[0].lifecycle: { postStart: { exec: { command: [warm] } }, preStop: { sleep: { seconds: 5 } } }
    - name: a probe that does nothing
      set:
        spec.containers[0].livenessProbe: { periodSeconds: 5 }
      expect: ["probe at spec.containers[0].livenessProbe"]
    - name: two successes for liveness
      set:
        spec.containers[0].livenessProbe: { tcpSocket: { port: 80 }, successThreshold: 2 }
      expect: ["probe-success-threshold at spec.containers[0].livenessProbe.successThreshold"]
    - name: a grace period for readiness
      set:
        spec.containers[0].readinessProbe: { tcpSocket: { port: 80 }, terminationGracePeriodSeconds: 5 }
      expect: ["readiness-grace-period at spec.containers[0].readinessProbe.terminationGracePeriodSeconds"]
    - name: a hook that does two things
      set:
        spec.containers[0].lifecycle.preStop: { exec: { command: [a] }, httpGet: { port: 80 } }
      expect: ["lifecycle-hook at spec.containers[0].lifecycle.preStop"]
    - name: a port number in quotes
      set:
        spec.containers[0].livenessProbe.httpGet.port: "8080"
      expect: ["handler at spec.containers[0].livenessProbe.httpGet.port"]
    - name: gRPC with no port
      set:
        spec.containers[0].livenessProbe.grpc: {}
      expect: ["grpc-port at spec.containers[0].livenessProbe.grpc.port"]
    - name: a sleep past the grace period
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 60
      expect: ["sleep at spec.containers[0].lifecycle.preStop.sleep.seconds"]
    - name: no sleep
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 0
    - name: no sleep on 1.32
      kubernetes: "1.32"
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 0
      expect: ["sleep at spec.containers[0].lifecycle.preStop.sleep.seconds"]
    - name: negative times and thresholds
      set:
        spec.containers[0].livenessProbe:
          tcpSocket: { port: 80 }
          initialDelaySeconds: -1
          terminationGracePeriodSeconds: 0
        spec.containers[0].readinessProbe:
          tcpSocket: { port: 80 }
          timeoutSeconds: -1
          periodSeconds: -1
          successThreshold: -1
          failureThreshold: -1
      expect:
        - probe at spec.containers[0].livenessProbe.initialDelaySeconds
        - probe at spec.containers[0].livenessProbe.terminationGracePeriodSeconds
        - probe at spec.containers[0].readinessProbe.failureThreshold
        - probe at spec.containers[0].readinessProbe.periodSeconds
        - probe at spec.containers[0].readinessProbe.successThreshold
        - probe at spec.containers[0].readinessProbe.timeoutSeconds
    - name: handlers with no command or port
      set:
        spec.containers[0].livenessProbe.exec: {}
        spec.containers[0].readinessProbe.httpGet: { scheme: FTP, httpHeaders: [{ value: a }, { name: a b, value: a }] }
        spec.containers[0].startupProbe.tcpSocket: {}
      expect:
        - handler at spec.containers[0].livenessProbe.exec.command
        - handler at spec.containers[0].readinessProbe.httpGet.port
        - handler at spec.containers[0].readinessProbe.httpGet.httpHeaders[0].name
        - handler at spec.containers[0].readinessProbe.httpGet.httpHeaders[1].name
        - handler at spec.containers[0].readinessProbe.httpGet.scheme
        - handler at spec.containers[0].startupProbe.tcpSocket.port
    - name: negative ports
      set:
        spec.containers[0].livenessProbe.httpGet.port: -1
        spec.containers[0].readinessProbe.tcpSocket.port: -1
        spec.containers[0].startupProbe.grpc.port: -1
      expect:
        - handler at spec.containers[0].livenessProbe.httpGet.port
        - handler at spec.containers[0].readinessProbe.tcpSocket.port
        - grpc-port at spec.containers[0].startupProbe.grpc.port
    - name: ports above 65535
      set:
        spec.containers[0].livenessProbe.httpGet.port: 65536
        spec.containers[0].readinessProbe.tcpSocket.port: 65536
        spec.containers[0].startupProbe.grpc.port: 65536
      expect:
        - handler at spec.containers[0].livenessProbe.httpGet.port
        - handler at spec.containers[0].readinessProbe.tcpSocket.port
        - grpc-port at spec.containers[0].startupProbe.grpc.port
    - name: a malformed port name, and a negative sleep
      set:
        spec.containers[0].livenessProbe.tcpSocket.port: a b
        spec.containers[0].lifecycle.preStop.sleep.seconds: -1
      expect:
        - sleep at spec.containers[0].lifecycle.preStop.sleep.seconds
        - handler at spec.containers[0].livenessProbe.tcpSocket.port
