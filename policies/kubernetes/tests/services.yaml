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
      expect: [service-name at metadata.name]
    - name: which 1.36 allows
      kubernetes: "1.36"
      set:
        metadata.name: 3scale
    - name: an unknown type
      set:
        spec.type: Loadbalancer
      expect: [{ rule: service, path: spec.type, message: 'Did you mean "LoadBalancer"?' }]
    - name: two ports, one with no name
      set:
        spec.ports[1]: { port: 443 }
      expect: ["service-ports at spec.ports[1].name"]
    - name: one port twice
      set:
        spec.ports[1]: { name: again, port: 80 }
      expect: ["service-ports at spec.ports[1].port"]
    - name: a node port with no type
      set:
        spec.ports[0].nodePort: 30080
      expect: ["service-type at spec.ports[0].nodePort"]
    - name: an external name with a scheme
      set:
        spec: { type: ExternalName, externalName: "https://example.com" }
      expect: [external-name at spec.externalName]
    - name: none in lowercase
      set:
        spec.clusterIP: none
      expect: [cluster-ip at spec.clusterIP]
    - name: a source with no prefix length
      set:
        spec.type: LoadBalancer
        spec.loadBalancerSourceRanges: [10.0.0.1]
      expect: ["load-balancer at spec.loadBalancerSourceRanges[0]"]
    - name: the same topology mode twice
      set:
        metadata.annotations:
          { service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto }
      expect: ['deprecated-service-setting at metadata.annotations["service.kubernetes.io/topology-aware-hints"]']
    - name: two topology modes
      set:
        metadata.annotations:
          { service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Disabled }
      expect:
        - topology-mode at metadata.annotations["service.kubernetes.io/topology-mode"]
        - deprecated-service-setting at metadata.annotations["service.kubernetes.io/topology-aware-hints"]
    - name: a new type
      was: {}
      set:
        spec.type: NodePort
    - name: made headless
      was: {}
      set:
        spec.clusterIP: None
      expect: [service-update at spec.clusterIP]
    - name: an external name that nothing reads
      set:
        spec.externalName: example.com
      expect: [ignored-service-field at spec.externalName]
    - name: a node port in the default range
      set: { spec.type: NodePort, "spec.ports[0].nodePort": 30080 }
    - name: a node port outside it
      set: { spec.type: NodePort, "spec.ports[0].nodePort": 8080 }
      expect: ["node-port-range at spec.ports[0].nodePort"]
    - name: a Service with no name
      set:
        metadata.name: null
      expect: [service-name at metadata.name]
    - name: a prefix that starts with a digit
      set:
        metadata.generateName: 1web-
      expect: [service-name at metadata.generateName]
    - name: a Service with no name on 1.36
      kubernetes: "1.36"
      set:
        metadata.name: null
      expect: [service-name at metadata.name]
    - name: a name and a prefix with dots on 1.36
      kubernetes: "1.36"
      set:
        metadata: { name: a.b, generateName: a.b- }
      expect: [service-name at metadata.generateName, service-name at metadata.name]
    - name: malformed selectors, addresses and policies
      set:
        spec.type: NodePort
        spec.selector: { a b: c, d: e f }
        spec.sessionAffinity: Cookie
        spec.externalIPs: [127.0.0.1]
        spec.internalTrafficPolicy: Zone
        spec.externalTrafficPolicy: Zone
        spec.trafficDistribution: Anywhere
      expect:
        - service at spec.externalIPs[0]
        - service at spec.externalTrafficPolicy
        - service at spec.internalTrafficPolicy
        - service at spec.selector["a b"]
        - service at spec.selector.d
        - service at spec.sessionAffinity
        - service at spec.trafficDistribution
    - name: an external address with a leading zero
      set:
        spec.externalIPs: [192.0.2.01]
      expect: ["ambiguous-address at spec.externalIPs[0]"]
    - name: PreferSameNode on 1.33
      kubernetes: "1.33"
      set:
        spec.trafficDistribution: PreferSameNode
      expect: [service at spec.trafficDistribution]
    - name: PreferClose on 1.35
      kubernetes: "1.35"
      set:
        spec.trafficDistribution: PreferClose
      expect: [deprecated-service-setting at spec.trafficDistribution]
    - name: an affinity of no time
      set:
        spec.sessionAffinity: ClientIP
        spec.sessionAffinityConfig.clientIP.timeoutSeconds: 0
      expect: [service at spec.sessionAffinityConfig.clientIP.timeoutSeconds]
    - name: an affinity of more than a day
      set:
        spec.sessionAffinity: ClientIP
        spec.sessionAffinityConfig.clientIP.timeoutSeconds: 86401
      expect: [service at spec.sessionAffinityConfig.clientIP.timeoutSeconds]
    - name: a Service with no ports
      set:
        spec.ports: null
      expect: [service-ports at spec.ports]
    - name: ports that are missing, malformed or named twice
      set:
        spec.ports[1]: { name: http, targetPort: a b }
        spec.ports[2]: { name: a b, port: -1, targetPort: 65536, protocol: HTTP, appProtocol: a b }
        spec.ports[3]: { name: high, port: 65536, targetPort: -1 }
      expect:
        - service-ports at spec.ports[1].port
        - service-ports at spec.ports[1].name
        - service-ports at spec.ports[1].targetPort
        - service-ports at spec.ports[2].appProtocol
        - service-ports at spec.ports[2].name
        - service-ports at spec.ports[2].port
        - service-ports at spec.ports[2].protocol
        - service-ports at spec.ports[2].targetPort
        - service-ports at spec.ports[3].port
        - service-ports at spec.ports[3].targetPort
    - name: a negative node port
      set:
        spec.type: NodePort
        spec.ports[0].nodePort: -1
      expect: ["service-ports at spec.ports[0].nodePort"]
    - name: a node port above 65535
      set:
        spec.type: NodePort
        spec.ports[0].nodePort: 65536
      expect: ["service-ports at spec.ports[0].nodePort"]
    - name: such a node port beside an external name
      set:
        spec: { type: ExternalName, externalName: db.example.com., ports: [{ port: 80, nodePort: 65536 }] }
    - name: such a node port that an external name already had
      was:
        spec: { type: ExternalName, externalName: db.example.com., ports: [{ port: 80, nodePort: 65536 }] }
      set:
        spec: { type: LoadBalancer, ports: [{ port: 80, nodePort: 65536 }] }
    - name: one node port twice
      set:
        spec.type: NodePort
        spec.ports: [{ name: a, port: 80, nodePort: 30080 }, { name: b, port: 81, nodePort: 30080 }]
      expect: ["service-ports at spec.ports[1].nodePort"]
    - name: the fields of a LoadBalancer in a ClusterIP Service
      set:
        spec.loadBalancerSourceRanges: [10.0.0.0/8]
        spec.loadBalancerClass: example.com/internal
        spec.allocateLoadBalancerNodePorts: true
        spec.externalTrafficPolicy: Local
        spec.healthCheckNodePort: 30080
      expect:
        - service-type at spec.allocateLoadBalancerNodePorts
        - service-type at spec.externalTrafficPolicy
        - service-type at spec.healthCheckNodePort
        - service-type at spec.loadBalancerClass
        - service-type at spec.loadBalancerSourceRanges
    - name: a headless LoadBalancer
      set:
        spec.type: LoadBalancer
        spec.clusterIP: None
      expect: [service-type at spec.clusterIP]
    - name: an ExternalName Service with addresses and no name
      set:
        spec:
          type: ExternalName
          clusterIP: None
          clusterIPs: [None]
          ipFamilies: [IPv4]
          ipFamilyPolicy: SingleStack
      expect:
        - external-name at spec.externalName
        - external-name at spec.clusterIPs
        - external-name at spec.ipFamilies
        - external-name at spec.ipFamilyPolicy
    - name: an ExternalName Service with external addresses
      set:
        spec: { type: ExternalName, externalName: db.example.com, externalIPs: [192.0.2.1] }
      expect: [ignored-service-field at spec.externalIPs]
    - name: families that are repeated or unknown
      set:
        spec.ipFamilies: [IPv4, IPv4, IPv5]
        spec.ipFamilyPolicy: Dual
      expect:
        - cluster-ip at spec.ipFamilies[1]
        - cluster-ip at spec.ipFamilies[2]
        - cluster-ip at spec.ipFamilyPolicy
    - name: clusterIPs without clusterIP
      set:
        spec.clusterIPs: [10.96.0.9]
      expect: [cluster-ip at spec.clusterIPs]
    - name: an address of another family
      set:
        spec.clusterIP: 10.96.0.9
        spec.clusterIPs: [10.96.0.9]
        spec.ipFamilies: [IPv6]
      expect: [cluster-ip at spec.clusterIPs]
    - name: two addresses for a single stack
      set:
        spec.ipFamilyPolicy: SingleStack
        spec.clusterIP: 10.96.0.9
        spec.clusterIPs: [10.96.0.9, "fd00::9"]
      expect: [cluster-ip at spec.clusterIPs]
    - name: two families for a single stack
      set:
        spec.ipFamilyPolicy: SingleStack
        spec.ipFamilies: [IPv4, IPv6]
      expect: [cluster-ip at spec.ipFamilies]
    - name: a malformed class, and malformed ranges in the annotation
      set:
        metadata.annotations: { service.beta.kubernetes.io/load-balancer-source-ranges: office }
        spec.type: LoadBalancer
        spec.loadBalancerClass: a b
      expect:
        - load-balancer at metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]
        - load-balancer at spec.loadBalancerClass
    - name: a negative health check port
      set:
        spec.type: LoadBalancer
        spec.externalTrafficPolicy: Local
        spec.healthCheckNodePort: -1
      expect: [load-balancer at spec.healthCheckNodePort]
    - name: a health check port above 65535
      set:
        spec.type: LoadBalancer
        spec.externalTrafficPolicy: Local
        spec.healthCheckNodePort: 65536
      expect: [load-balancer at spec.healthCheckNodePort]
    - name: another first family
      was:
        spec.ipFamilies: [IPv4]
      set:
        spec.ipFamilies: [IPv6]
      expect: ["service-update at spec.ipFamilies[0]"]
    - name: another class and another health check port
      was:
        spec.type: LoadBalancer
        spec.externalTrafficPolicy: Local
        spec.healthCheckNodePort: 30080
      set:
        spec.loadBalancerClass: example.com/internal
        spec.healthCheckNodePort: 30081
      expect: [service-update at spec.healthCheckNodePort, service-update at spec.loadBalancerClass]
    - name: a headless Service with external addresses and affinity
      set:
        spec.clusterIP: None
        spec.loadBalancerIP: 192.0.2.1
        spec.externalIPs: [192.0.2.1]
        spec.sessionAffinity: ClientIP
      expect:
        - ignored-service-field at spec.sessionAffinityConfig
        - ignored-service-field at spec.externalIPs
        - ignored-service-field at spec.loadBalancerIP
