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
      expect: [{ rule: container, path: "spec.containers[0].image" }]
    - name: a pull policy in lowercase
      set:
        spec.containers[0].imagePullPolicy: always
      expect: [{ rule: container, message: Did you mean "Always"? }]
    - name: no containers
      set:
        spec.containers: []
      expect: [containers]
    - name: an init container with the name of a container
      set:
        spec.initContainers: [{ name: web, image: a }]
      expect: [containers]
    - name: a padded image
      set:
        spec.containers[0].image: "nginx "
      expect: [image-padding]
    - name: a padded image in a template
      object: template
      set:
        template.spec.containers[0].image: "nginx "
    - name: a port name of 16 characters
      set:
        spec.containers[0].ports: [{ name: prometheus-stats, containerPort: 9090 }]
      expect: [{ rule: container-port, path: "spec.containers[0].ports[0].name" }]
    - name: one host port twice
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 81, hostPort: 80 }]
      expect: [host-port]
    - name: the host network
      set:
        spec.hostNetwork: true
        spec.containers[0].ports: [{ containerPort: 80 }]
    - name: the host network with another port
      set:
        spec.hostNetwork: true
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 8080 }]
      expect: [host-network-port]
    - name: one port twice
      set:
        spec.containers[0].ports: [{ containerPort: 80 }, { containerPort: 80 }]
      expect: [repeated-port]
    - name: one port on two host ports
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 80, hostPort: 81 }]
    - name: hostIP alone
      set:
        spec.containers[0].ports: [{ containerPort: 80, hostIP: 10.0.0.1 }]
      expect: [host-ip-without-port]
    - name: a container's restart policy on 1.33
      kubernetes: "1.33"
      set:
        spec.containers[0].restartPolicy: Always
      expect: [container-restart-policy]
    - name: a container's restart policy on 1.34
      set:
        spec.containers[0].restartPolicy: Always
      expect: [feature-gate]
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
      expect: [restart-rules]
    - name: a probe in a plain init container
      set:
        spec.initContainers: [{ name: setup, image: a, livenessProbe: { exec: { command: [a] } } }]
      expect: [init-container]
    - name: an ephemeral container
      set:
        spec.ephemeralContainers: [{ name: debug, image: busybox }]
      expect: [ephemeral-containers]
    - name: a resize policy for storage
      set:
        spec.containers[0].resizePolicy: [{ resourceName: storage, restartPolicy: NotRequired }]
      expect: [resize-policy]
    - name: on 1.34 an init container loses any restart policy but Always
      set:
        spec.initContainers: [{ name: setup, image: a, restartPolicy: Never }]
      expect: [feature-gate]
