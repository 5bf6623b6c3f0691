apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: health-probes }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers:
          - name: web
            ports: [{ containerPort: 8080 }]
            readinessProbe: { httpGet: { path: /ready, port: 8080 } }
            livenessProbe: { httpGet: { path: /alive, port: 8080 } }
            lifecycle: { preStop: { sleep: { seconds: 5 } } }
  cases:
    - name: two probes
      params: { requireLiveness: true }
    - name: no readiness probe
      set:
        spec.containers[0].readinessProbe: null
      expect: ["readiness at spec.containers[0].readinessProbe"]
    - name: a Pod that runs to its end needs none
      set:
        spec.restartPolicy: Never
        spec.containers[0].readinessProbe: null
    - name: no liveness probe
      params: { requireLiveness: true }
      set:
        spec.containers[0].livenessProbe: null
      expect: ["liveness at spec.containers[0].livenessProbe"]
    - name: one check for both
      set:
        spec.containers[0].livenessProbe.httpGet.path: /ready
      expect: ["liveness-after-readiness at spec.containers[0].livenessProbe"]
    - name: one check, with more patience for liveness
      set:
        spec.containers[0].livenessProbe: { httpGet: { path: /ready, port: 8080 }, failureThreshold: 9 }
    - name: a port that is not declared
      set:
        spec.containers[0].livenessProbe.httpGet.port: 8081
      expect: ["declared-port at spec.containers[0].livenessProbe.httpGet.port"]
    - name: no second chance
      set:
        spec.containers[0].livenessProbe.failureThreshold: 1
      expect: ["single-failure at spec.containers[0].livenessProbe.failureThreshold"]
    - name: a long delay
      set:
        spec.containers[0].livenessProbe.initialDelaySeconds: 300
      expect: ["slow-start at spec.containers[0].livenessProbe.initialDelaySeconds"]
    - name: a hook as long as the grace period
      set:
        spec.containers[0].lifecycle.preStop.sleep.seconds: 30
      expect: ["time-to-stop at spec.containers[0].lifecycle.preStop.sleep.seconds"]
