apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.36"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, labels: { app: web } }
      spec: { containers: [{ name: web, image: web }] }
    node: { apiVersion: v1, kind: Node, metadata: { name: a } }
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { type: LoadBalancer, ports: [{ port: 80 }] }
    policy:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec: { podSelector: {}, egress: [{ to: [{ ipBlock: { cidr: 10.0.0.0/8 } }] }] }
    endpoints:
      { apiVersion: v1, kind: Endpoints, metadata: { name: web }, subsets: [{ addresses: [{ ip: 10.0.0.1 }] }] }
    slice:
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: { name: web }
      addressType: IPv4
      endpoints: [{ addresses: [10.0.0.1] }]
  cases:
    - name: a name server
      set:
        spec.dnsConfig.nameservers: [10.0.0.1]
    - name: a name server in uppercase only warns
      set:
        spec.dnsConfig.nameservers: ["2001:DB8::1"]
      expect: ["ambiguous-address at spec.dnsConfig.nameservers[0]"]
    - name: a name server that is IPv4 written as IPv6
      set:
        spec.dnsConfig.nameservers: ["::ffff:10.0.0.1"]
      expect: ["strict-pod-address at spec.dnsConfig.nameservers[0]"]
    - name: an alias with a leading zero
      set:
        spec.hostAliases: [{ ip: 010.0.0.1 }]
      expect: ["strict-pod-address at spec.hostAliases[0].ip"]
    - name: the same alias on 1.35
      kubernetes: "1.35"
      set:
        spec.hostAliases: [{ ip: 010.0.0.1 }]
      expect: ["ambiguous-address at spec.hostAliases[0].ip"]
    - name: a source range with spaces around it
      object: service
      set:
        spec.loadBalancerSourceRanges: [" 10.0.0.0/8 "]
    - name: a source range with host bits
      object: service
      set:
        spec.loadBalancerSourceRanges: [10.0.0.1/8]
      expect: ["strict-service-address at spec.loadBalancerSourceRanges[0]"]
    - name: a Service keeps its source range with host bits
      object: service
      was:
        spec.loadBalancerSourceRanges: [10.0.0.1/8]
      set:
        spec.loadBalancerSourceRanges: [11.0.0.0/8, 10.0.0.1/8]
      expect: ["ambiguous-address at spec.loadBalancerSourceRanges[1]"]
    - name: host bits in the annotation
      object: service
      set:
        metadata.annotations: { service.beta.kubernetes.io/load-balancer-source-ranges: "11.0.0.0/8, 10.0.0.1/8" }
      expect:
        - {
            rule: strict-service-address,
            path: 'metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]',
            message: 10.0.0.1/8,
          }
    - name: a cluster address with a leading zero
      object: service
      set:
        spec.clusterIP: 10.096.0.9
      expect: [strict-service-address at spec.clusterIP]
    - name: an external address with a leading zero
      object: service
      set:
        spec.externalIPs: [192.0.2.01]
      expect:
        - strict-service-address at spec.externalIPs[0]
        - deprecated-service-setting at spec.externalIPs
    - name: external addresses on 1.35
      object: service
      kubernetes: "1.35"
      set:
        spec.externalIPs: [192.0.2.1]
    - name: the address of a load balancer only warns
      object: service
      set:
        spec.loadBalancerIP: 192.0.2.01
      expect: [ambiguous-address at spec.loadBalancerIP]
    - name: a block
      object: policy
    - name: a block with host bits
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.cidr: 192.168.1.5/24
      expect: ["strict-policy-range at spec.egress[0].to[0].ipBlock.cidr"]
    - name: an exception with host bits
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.except: [10.1.1.1/16]
      expect: ["strict-policy-range at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: a policy keeps its block with host bits
      object: policy
      was:
        spec.egress[0].to[0].ipBlock.cidr: 192.168.1.5/24
      set:
        spec.egress: [{}, { to: [{ ipBlock: { cidr: 192.168.1.5/24 } }] }]
      expect: ["ambiguous-address at spec.egress[1].to[0].ipBlock.cidr"]
    - name: an exception with a leading zero, inside its block
      object: policy
      kubernetes: "1.34"
      set:
        spec.egress[0].to[0].ipBlock.except: [010.1.0.0/16]
      expect: ["ambiguous-address at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: an exception that is written as IPv6, inside its block
      object: policy
      kubernetes: "1.34"
      set:
        spec.egress[0].to[0].ipBlock.except: ["::ffff:10.1.0.0/112"]
      expect: ["ambiguous-address at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: an exception with a leading zero, outside its block
      object: policy
      kubernetes: "1.34"
      set:
        spec.egress[0].to[0].ipBlock.except: [011.0.0.0/16]
      expect:
        - network-policy-peer at spec.egress[0].to[0].ipBlock.except[0]
        - ambiguous-address at spec.egress[0].to[0].ipBlock.except[0]
    - name: an endpoint
      object: endpoints
      expect: [deprecated-api at apiVersion]
    - name: an endpoint with a leading zero
      object: endpoints
      set:
        subsets[0].addresses[0].ip: 010.0.0.1
      expect:
        - strict-endpoint-address at subsets[0].addresses[0].ip
        - deprecated-api at apiVersion
    - name: a slice
      object: slice
    - name: a slice with a leading zero
      object: slice
      set:
        endpoints[0].addresses: [010.0.0.1]
      expect: ["strict-slice-address at endpoints[0].addresses[0]"]
    - name: a slice keeps its leading zero
      object: slice
      was:
        endpoints[0].addresses: [010.0.0.1]
      set:
        metadata.labels: { app: web }
      expect: ["ambiguous-address at endpoints[0].addresses[0]"]
    - name: a slice of IPv6 in uppercase
      object: slice
      kubernetes: "1.34"
      set:
        addressType: IPv6
        endpoints[0].addresses: ["2001:DB8::1"]
      expect:
        - endpoint-slice at endpoints[0].addresses[0]
        - ambiguous-address at endpoints[0].addresses[0]
    - name: the same slice on 1.32
      object: slice
      kubernetes: "1.32"
      set:
        addressType: IPv6
        endpoints[0].addresses: ["2001:DB8::1"]
    - name: the range of a node
      object: node
      set:
        spec.podCIDRs: [10.0.0.0/24]
    - name: the range of a node with host bits
      object: node
      set:
        spec.podCIDRs: [10.0.0.1/24]
      expect: ["strict-node-range at spec.podCIDRs[0]"]
