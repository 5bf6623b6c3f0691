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
      expect: [probe]
    - name: two successes for liveness
      set:
        spec.containers[0].livenessProbe: { tcpSocket: { port: 80 }, successThreshold: 2 }
      expect: [probe-success-threshold]
    - name: a grace period for readiness
      set:
        spec.containers[0].readinessProbe: { tcpSocket: { port: 80 }, terminationGracePeriodSeconds: 5 }
      expect: [readiness-grace-period]
    - name: a hook that does two things
      set:
        spec.containers[0].lifecycle.preStop: { exec: { command: [a] }, httpGet: { port: 80 } }
      expect: [lifecycle-hook]
    - name: a port number in quotes
      set:
        spec.containers[0].livenessProbe.httpGet.port: "8080"
      expect: [handler]
    - name: gRPC with no port
      set:
        spec.containers[0].livenessProbe.grpc: {}
      expect: [grpc-port]
    - name: a sleep past the grace period
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 60
      expect: [sleep]
    - name: no sleep
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 0
    - name: no sleep on 1.32
      kubernetes: "1.32"
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 0
      expect: [sleep]
