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
    template:
      apiVersion: v1
      kind: PodTemplate
      metadata: { name: web }
      template:
        spec:
          containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: ports, a sidecar and a resize policy
      set:
        spec.containers[0].ports:
          [{ name: http, containerPort: 80, hostPort: 80, hostIP: 10.0.0.1 }, { containerPort: 80, protocol: UDP }]
        spec.containers[0].resizePolicy: [{ resourceName: cpu, restartPolicy: RestartContainer }]
        spec.initContainers:
          [
            { name: proxy, image: envoy, restartPolicy: Always, startupProbe: { tcpSocket: { port: 9 } } },
            { name: setup, image: a },
          ]
        spec.hostNetwork: false
    - name: no image
      set:
        spec.containers[0].image: null
      expect: ["container at spec.containers[0].image"]
    - name: a pull policy in lowercase
      set:
        spec.containers[0].imagePullPolicy: always
      expect: [{ rule: container, path: "spec.containers[0].imagePullPolicy", message: 'Did you mean "Always"?' }]
    - name: no containers
      set:
        spec.containers: []
      expect: [containers at spec.containers]
    - name: an init container with the name of a container
      set:
        spec.initContainers: [{ name: web, image: a }]
      expect: ["containers at spec.initContainers[0].name"]
    - name: a padded image
      set:
        spec.containers[0].image: "nginx "
      expect: ["image-padding at spec.containers[0].image"]
    - name: a padded image in a template
      object: template
      set:
        template.spec.containers[0].image: "nginx "
    - name: a port name of 16 characters
      set:
        spec.containers[0].ports: [{ name: prometheus-stats, containerPort: 9090 }]
      expect: ["container-port at spec.containers[0].ports[0].name"]
    - name: one host port twice
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 81, hostPort: 80 }]
      expect: ["host-port at spec.containers[0].ports[1].hostPort"]
    - name: the host network
      set:
        spec.hostNetwork: true
        spec.containers[0].ports: [{ containerPort: 80 }]
    - name: the host network with another port
      set:
        spec.hostNetwork: true
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 8080 }]
      expect: ["host-network-port at spec.containers[0].ports[0].hostPort"]
    - name: one port twice
      set:
        spec.containers[0].ports: [{ containerPort: 80 }, { containerPort: 80 }]
      expect: ["repeated-port at spec.containers[0].ports[1]"]
    - name: one port on two host ports
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 80, hostPort: 81 }]
    - name: hostIP alone
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostIP: 10.0.0.1 }]
      expect: ["host-ip-without-port at spec.containers[0].ports[0].hostIP"]
    - name: a container's restart policy on 1.33
      kubernetes: "1.33"
      set:
        spec.containers[0].restartPolicy: Always
      expect: ["container-restart-policy at spec.containers[0].restartPolicy"]
    - name: a container's restart policy on 1.34
      set:
        spec.containers[0].restartPolicy: Always
      expect: ["feature-gate at spec.containers[0].restartPolicy"]
    - name: restart rules
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Never
        spec.containers[0].restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [42] } }]
    - name: restart rules with no exit codes
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Never
        spec.containers[0].restartPolicyRules: [{ action: Restart }]
      expect: ["restart-rules at spec.containers[0].restartPolicyRules[0].exitCodes"]
    - name: a probe in a plain init container
      set:
        spec.initContainers: [{ name: setup, image: a, livenessProbe: { exec: { command: [a] } } }]
      expect: ["init-container at spec.initContainers[0].livenessProbe"]
    - name: an ephemeral container
      set:
        spec.ephemeralContainers: [{ name: debug, image: busybox }]
      expect: [ephemeral-containers at spec.ephemeralContainers]
    - name: a resize policy for storage
      set:
        spec.containers[0].resizePolicy: [{ resourceName: storage, restartPolicy: NotRequired }]
      expect: ["resize-policy at spec.containers[0].resizePolicy[0].resourceName"]
    - name: on 1.34 an init container loses any restart policy but Always
      set:
        spec.initContainers: [{ name: setup, image: a, restartPolicy: Never }]
      expect: ["feature-gate at spec.initContainers[0].restartPolicy"]
    - name: containers with no name and a malformed one
      set:
        spec.containers[0].name: null
        spec.containers[1]: { name: a b, image: a, terminationMessagePolicy: Logs }
      expect:
        - container at spec.containers[0].name
        - container at spec.containers[1].name
        - container at spec.containers[1].terminationMessagePolicy
    - name: ports that are missing, out of range or named twice
      set:
        spec.containers[0].ports[0]: { name: a }
        spec.containers[0].ports[1]: { name: a, containerPort: -1, hostPort: -1 }
        spec.containers[0].ports[2]: { containerPort: 65536, hostPort: 65536, protocol: HTTP }
      expect:
        - container-port at spec.containers[0].ports[0].containerPort
        - container-port at spec.containers[0].ports[1].containerPort
        - container-port at spec.containers[0].ports[1].hostPort
        - repeated-port at spec.containers[0].ports[1].name
        - container-port at spec.containers[0].ports[1].name
        - container-port at spec.containers[0].ports[2].containerPort
        - container-port at spec.containers[0].ports[2].hostPort
        - container-port at spec.containers[0].ports[2].protocol
    - name: an init container that takes one host port twice
      set:
        spec.initContainers:
          - { name: init, image: a, ports: [{ containerPort: 1, hostPort: 80 }, { containerPort: 2, hostPort: 80 }] }
      expect: ["host-port at spec.initContainers[0].ports[1].hostPort"]
    - name: one port name in two containers
      set:
        spec.containers[0].ports: [{ name: http, containerPort: 80 }]
        spec.containers[1]: { name: proxy, image: a, ports: [{ name: http, containerPort: 81 }] }
      expect: ["repeated-port at spec.containers[1].ports[0].name"]
    - name: an init container that restarts on failure, on 1.33
      kubernetes: "1.33"
      set:
        spec.initContainers: [{ name: init, image: a, restartPolicy: OnFailure }]
      expect: ["container-restart-policy at spec.initContainers[0].restartPolicy"]
    - name: an unknown restart policy of a container
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Sometimes
      expect: ["container-restart-policy at spec.containers[0].restartPolicy"]
    - name: restart rules with missing and unknown parts
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicyRules:
          - { exitCodes: {} }
          - { action: Stop, exitCodes: { operator: Gt, values: [1] } }
      repeat:
        spec.containers[0].restartPolicyRules[1].exitCodes.values: 256
      expect:
        - restart-rules at spec.containers[0].restartPolicy
        - restart-rules at spec.containers[0].restartPolicyRules[0].action
        - restart-rules at spec.containers[0].restartPolicyRules[0].exitCodes.operator
        - restart-rules at spec.containers[0].restartPolicyRules[1].action
        - restart-rules at spec.containers[0].restartPolicyRules[1].exitCodes.operator
        - restart-rules at spec.containers[0].restartPolicyRules[1].exitCodes.values
    - name: 21 restart rules
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Never
        spec.containers[0].restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [1] } }]
      repeat:
        spec.containers[0].restartPolicyRules: 21
      expect: ["restart-rules at spec.containers[0].restartPolicyRules"]
    - name: an init container with hooks and probes
      set:
        spec.initContainers[0]: { name: init, image: a, lifecycle: { preStop: { exec: { command: [a] } } } }
        spec.initContainers[0].readinessProbe.tcpSocket.port: 80
        spec.initContainers[0].startupProbe.tcpSocket.port: 80
      expect:
        - init-container at spec.initContainers[0].lifecycle
        - init-container at spec.initContainers[0].readinessProbe
        - init-container at spec.initContainers[0].startupProbe
    - name: resize policies that are empty, unknown or repeated
      set:
        spec.containers[0].resizePolicy:
          - {}
          - { resourceName: cpu, restartPolicy: Always }
          - { resourceName: cpu, restartPolicy: NotRequired }
      expect:
        - resize-policy at spec.containers[0].resizePolicy[0].resourceName
        - resize-policy at spec.containers[0].resizePolicy[0].restartPolicy
        - resize-policy at spec.containers[0].resizePolicy[1].restartPolicy
        - resize-policy at spec.containers[0].resizePolicy[2].resourceName
    - name: a resize that restarts, in a Pod that never does
      set:
        spec.restartPolicy: Never
        spec.containers[0].resizePolicy: [{ resourceName: cpu, restartPolicy: RestartContainer }]
      expect: ["resize-policy at spec.containers[0].resizePolicy[0].restartPolicy"]
