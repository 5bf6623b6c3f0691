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
    - name: names and DNS settings
      set:
        spec.hostname: web
        spec.dnsPolicy: None
        spec.dnsConfig:
          { nameservers: [10.0.0.10], searches: [_tcp.example.com.], options: [{ name: ndots, value: "2" }] }
        spec.hostAliases: [{ ip: 10.0.0.1, hostnames: [db] }]
        spec.imagePullSecrets: [{ name: registry }]
        spec.readinessGates: [{ conditionType: example.com/ready }]
        metadata.annotations: { controller.kubernetes.io/pod-deletion-cost: "-5" }
    - name: an unknown restart policy
      set:
        spec.restartPolicy: Sometimes
      expect: [pod]
    - name: another host name
      kubernetes: "1.35"
      set:
        spec.hostnameOverride: web.example.com
    - name: another host name on the node's network
      kubernetes: "1.35"
      set:
        spec.hostnameOverride: web
        spec.hostNetwork: true
      expect: [hostname-override]
    - name: no name server
      set:
        spec.dnsPolicy: None
      expect: [dns]
    - name: an underscore in a search domain on 1.32
      kubernetes: "1.32"
      set:
        spec.dnsConfig.searches: [_tcp.example.com]
      expect: [dns]
    - name: one pull secret twice
      set:
        spec.imagePullSecrets: [{ name: a }, { name: a }]
      expect: [repeated-pod-entry]
    - name: a pull secret with no name
      set:
        spec.imagePullSecrets: [{ name: "" }]
      expect: [unnamed-pull-secret]
    - name: a negative grace period
      object: template
      set:
        template.spec.terminationGracePeriodSeconds: -1
      expect: [negative-grace-period]
    - name: a priority of its own
      set:
        spec.priority: 100
      expect: [pod-priority]
    - name: an overhead of its own
      set:
        spec.overhead.cpu: 100m
      expect: [pod-overhead]
    - name: an overhead that its RuntimeClass may have
      set:
        spec.overhead.cpu: 100m
        spec.runtimeClassName: sandbox
    - name: a deletion cost with a plus
      set:
        metadata.annotations: { controller.kubernetes.io/pod-deletion-cost: "+5" }
      expect: [pod-annotations]
    - name: the critical-pod annotation
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/critical-pod: "" }
      expect: [retired-pod-annotation]
    - name: an empty overhead
      set: { spec.overhead: {} }
      expect: [pod-overhead]
