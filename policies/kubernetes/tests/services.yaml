apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec:
        selector: { app: web }
        ports: [{ name: http, port: 80 }]
  cases:
    - name: a Service
    - name: a load balancer
      set:
        spec.type: LoadBalancer
        spec.externalTrafficPolicy: Local
        spec.loadBalancerSourceRanges: [10.0.0.0/8]
        spec.sessionAffinity: ClientIP
        spec.ports[1]: { name: dns, port: 53, protocol: UDP, targetPort: dns }
    - name: a headless Service needs no ports
      set:
        spec.clusterIP: None
        spec.ports: null
    - name: an external name
      set:
        spec: { type: ExternalName, externalName: db.example.com. }
    - name: a name with a leading digit
      set:
        metadata.name: 3scale
      expect: [service-name]
    - name: which 1.36 allows
      kubernetes: "1.36"
      set:
        metadata.name: 3scale
    - name: an unknown type
      set:
        spec.type: Loadbalancer
      expect: [{ rule: service, message: Did you mean "LoadBalancer"? }]
    - name: two ports, one with no name
      set:
        spec.ports[1]: { port: 443 }
      expect: [{ rule: service-ports, path: "spec.ports[1].name" }]
    - name: one port twice
      set:
        spec.ports[1]: { name: again, port: 80 }
      expect: [service-ports]
    - name: a node port with no type
      set:
        spec.ports[0].nodePort: 30080
      expect: [service-type]
    - name: an external name with a scheme
      set:
        spec: { type: ExternalName, externalName: "https://example.com" }
      expect: [external-name]
    - name: none in lowercase
      set:
        spec.clusterIP: none
      expect: [{ rule: cluster-ip, path: spec.clusterIP }]
    - name: a source with no prefix length
      set:
        spec.type: LoadBalancer
        spec.loadBalancerSourceRanges: [10.0.0.1]
      expect: [load-balancer]
    - name: the same topology mode twice
      set:
        metadata.annotations:
          { service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto }
      expect: [deprecated-service-setting]
    - name: two topology modes
      set:
        metadata.annotations:
          { service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Disabled }
      expect: [topology-mode, deprecated-service-setting]
    - name: a new type
      was: {}
      set:
        spec.type: NodePort
    - name: made headless
      was: {}
      set:
        spec.clusterIP: None
      expect: [service-update]
    - name: an external name that nothing reads
      set:
        spec.externalName: example.com
      expect: [ignored-service-field]
    - name: a node port in the default range
      set: { spec.type: NodePort, "spec.ports[0].nodePort": 30080 }
    - name: a node port outside it
      set: { spec.type: NodePort, "spec.ports[0].nodePort": 8080 }
      expect: [node-port-range]
