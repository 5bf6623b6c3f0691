apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    ingress:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: { name: web }
      spec:
        tls: [{ hosts: ["*.example.com"], secretName: web }]
        rules:
          - host: "*.example.com"
            http:
              paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }]
    class:
      apiVersion: networking.k8s.io/v1
      kind: IngressClass
      metadata: { name: public }
      spec: { controller: example.com/ingress, parameters: { apiGroup: example.com, kind: Settings, name: public } }
    policy:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec:
        egress:
          - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }, { podSelector: {} }]
            ports: [{ port: 8000, endPort: 8080 }]
    address:
      apiVersion: networking.k8s.io/v1
      kind: IPAddress
      metadata: { name: 10.96.0.99 }
      spec: { parentRef: { resource: services, namespace: default, name: web } }
    range:
      { apiVersion: networking.k8s.io/v1, kind: ServiceCIDR, metadata: { name: more }, spec: { cidrs: [10.9.0.0/16] } }
  cases:
    - name: an Ingress
    - name: an IngressClass
      object: class
    - name: a NetworkPolicy
      object: policy
    - name: an IPAddress
      object: address
    - name: a ServiceCIDR
      object: range
    - name: a host with a port
      set:
        spec.rules[0].host: "example.com:80"
      expect: ["ingress at spec.rules[0].host"]
    - name: an address for a host
      set:
        spec.rules[0].host: 10.0.0.1
      expect: ["ingress at spec.rules[0].host"]
    - name: no path type
      set:
        spec.rules[0].http.paths[0].pathType: null
      expect: ["ingress-path at spec.rules[0].http.paths[0].pathType"]
    - name: a relative path
      set:
        spec.rules[0].http.paths[0].path: api
      expect: ["ingress-path at spec.rules[0].http.paths[0].path"]
    - name: a backend with no port
      set:
        spec.rules[0].http.paths[0].backend.service.port: null
      expect: ["ingress-backend at spec.rules[0].http.paths[0].backend.service.port"]
    - name: one class twice
      set:
        spec.ingressClassName: a
        metadata.annotations: { kubernetes.io/ingress.class: a }
    - name: two classes
      set:
        spec.ingressClassName: a
        metadata.annotations: { kubernetes.io/ingress.class: b }
      expect: ['ingress-class-conflict at metadata.annotations["kubernetes.io/ingress.class"]']
    - name: the class annotation
      set:
        metadata.annotations: { kubernetes.io/ingress.class: a }
      expect: ['ingress-class-annotation at metadata.annotations["kubernetes.io/ingress.class"]']
    - name: a controller with no domain
      object: class
      set:
        spec.controller: nginx
      expect: [ingress-class at spec.controller]
    - name: a policy type in lowercase
      object: policy
      set:
        spec.policyTypes: [egress]
      expect: ["network-policy at spec.policyTypes[0]"]
    - name: a range that runs backwards
      object: policy
      set:
        spec.egress[0].ports[0].endPort: 80
      expect: ["network-policy-port at spec.egress[0].ports[0].endPort"]
    - name: an exception outside its block
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.except: [192.168.0.0/16]
      expect: ["network-policy-peer at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: host bits in a block
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.cidr: 10.0.0.1/8
      expect: ["ambiguous-address at spec.egress[0].to[0].ipBlock.cidr"]
    - name: a name that is no address
      object: address
      set:
        metadata.name: web
      expect: [ip-address at metadata.name]
    - name: two ranges of one family
      object: range
      set:
        spec.cidrs[1]: 10.8.0.0/16
      expect: ["service-cidr at spec.cidrs[1]"]
    - name: an Ingress that routes nothing
      set:
        spec.rules: null
      expect: [ingress at spec]
    - name: malformed names, and a rule with no paths
      set:
        spec.ingressClassName: a b
        spec.tls: [{ hosts: [a b], secretName: a b }]
        spec.rules[0].http.paths: null
      expect:
        - ingress at spec.ingressClassName
        - ingress at spec.rules[0].http.paths
        - ingress at spec.tls[0].hosts[0]
        - ingress at spec.tls[0].secretName
    - name: an unknown path type, and a path with two slashes
      set:
        spec.rules[0].http.paths[0].path: /a//b
        spec.rules[0].http.paths[1]:
          path: /
          pathType: Regex
          backend: { service: { name: web, port: { number: 80 } } }
      expect:
        - ingress-path at spec.rules[0].http.paths[0].path
        - ingress-path at spec.rules[0].http.paths[1].pathType
    - name: a backend that is empty
      set:
        spec.defaultBackend: {}
      expect: [ingress-backend at spec.defaultBackend]
    - name: backends with no name, and ports out of range
      set:
        spec.defaultBackend.service.port.number: -1
        spec.rules[0].http.paths[0].backend.service: { name: 1web, port: { number: 65536 } }
      expect:
        - ingress-backend at spec.defaultBackend.service.name
        - ingress-backend at spec.defaultBackend.service.port.number
        - ingress-backend at spec.rules[0].http.paths[0].backend.service.name
        - ingress-backend at spec.rules[0].http.paths[0].backend.service.port.number
    - name: backends with no name and a malformed one on 1.36
      kubernetes: "1.36"
      set:
        spec.defaultBackend.service.port.number: 80
        spec.rules[0].http.paths[0].backend.service.name: a b
      expect:
        - ingress-backend at spec.defaultBackend.service.name
        - ingress-backend at spec.rules[0].http.paths[0].backend.service.name
    - name: an empty resource, and a malformed port name
      set:
        spec.defaultBackend.resource: {}
        spec.rules[0].http.paths[0].backend.service.port: { name: a b }
      expect:
        - ingress-backend at spec.defaultBackend.resource.kind
        - ingress-backend at spec.defaultBackend.resource.name
        - ingress-backend at spec.rules[0].http.paths[0].backend.service.port.name
    - name: a malformed resource
      set:
        spec.defaultBackend.resource: { apiGroup: a b, kind: a/b, name: a/b }
      expect:
        - ingress-backend at spec.defaultBackend.resource.apiGroup
        - ingress-backend at spec.defaultBackend.resource.kind
        - ingress-backend at spec.defaultBackend.resource.name
    - name: a class with no controller, and empty parameters
      object: class
      set:
        spec: { parameters: { scope: Namespace } }
      expect:
        - ingress-class at spec.controller
        - ingress-class at spec.parameters.kind
        - ingress-class at spec.parameters.name
        - ingress-class at spec.parameters.namespace
    - name: a class with malformed parameters
      object: class
      set:
        spec.parameters: { apiGroup: a b, kind: a/b, name: a/b, scope: Namespace, namespace: a b }
      expect:
        - ingress-class at spec.parameters.apiGroup
        - ingress-class at spec.parameters.kind
        - ingress-class at spec.parameters.name
        - ingress-class at spec.parameters.namespace
    - name: a long controller, and an unknown scope
      object: class
      set:
        spec.parameters.scope: Global
      repeat:
        spec.controller: 14
      expect: [ingress-class at spec.controller, ingress-class at spec.parameters.scope]
    - name: another controller
      object: class
      was: {}
      set:
        spec.controller: example.com/other
      expect: [ingress-class at spec.controller]
    - name: three policy types
      object: policy
      set:
        spec.policyTypes: [Ingress, Egress, Egress]
      expect: [network-policy at spec.policyTypes]
    - name: ports of a policy that are malformed or out of range
      object: policy
      set:
        spec.egress[0].ports:
          - { protocol: HTTP, port: a b }
          - { port: 0 }
          - { port: 65536 }
          - { port: 1, endPort: 65536 }
          - { port: 1, endPort: 0 }
      expect:
        - network-policy-port at spec.egress[0].ports[0].port
        - network-policy-port at spec.egress[0].ports[0].protocol
        - network-policy-port at spec.egress[0].ports[1].port
        - network-policy-port at spec.egress[0].ports[2].port
        - network-policy-port at spec.egress[0].ports[3].endPort
        - network-policy-port at spec.egress[0].ports[4].endPort
        - network-policy-port at spec.egress[0].ports[4].endPort
    - name: peers that are empty or malformed
      object: policy
      set:
        spec.egress[0].to: [{}, { ipBlock: {} }, { ipBlock: { cidr: 10.0.0.0 } }]
      expect:
        - network-policy-peer at spec.egress[0].to[0]
        - network-policy-peer at spec.egress[0].to[1].ipBlock.cidr
        - network-policy-peer at spec.egress[0].to[2].ipBlock.cidr
    - name: an empty exception
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.except: [""]
      expect: ["network-policy-peer at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: an exception that is no range
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.except: [10.1.0.0]
      expect: ["network-policy-peer at spec.egress[0].to[0].ipBlock.except[0]"]
    - name: addresses and Pods in one peer
      object: policy
      set:
        spec.egress[0].to[0].podSelector: {}
      expect: ["network-policy-peer at spec.egress[0].to[0].podSelector"]
    - name: addresses and namespaces in one peer
      object: policy
      set:
        spec.egress[0].to[0].namespaceSelector: {}
      expect: ["network-policy-peer at spec.egress[0].to[0].namespaceSelector"]
    - name: an address with no name or parent
      object: address
      set:
        metadata.name: null
        spec: {}
      expect: [ip-address at metadata.name, ip-address at spec.parentRef]
    - name: an address with generateName
      object: address
      set:
        metadata.generateName: 10.96.0.
      expect: [ip-address at metadata.generateName]
    - name: an empty parent
      object: address
      set:
        spec.parentRef: {}
      expect: [ip-address at spec.parentRef.resource, ip-address at spec.parentRef.name]
    - name: a malformed parent
      object: address
      set:
        spec.parentRef: { group: a b, resource: a/b, namespace: a/b, name: a/b }
      expect:
        - ip-address at spec.parentRef.group
        - ip-address at spec.parentRef.name
        - ip-address at spec.parentRef.namespace
        - ip-address at spec.parentRef.resource
    - name: another parent
      object: address
      was: {}
      set:
        spec.parentRef.name: api
      expect: [ip-address at spec.parentRef.name]
    - name: no ranges
      object: range
      set:
        spec.cidrs: null
      expect: [service-cidr at spec.cidrs]
    - name: three ranges
      object: range
      set:
        spec.cidrs: [10.9.0.0/16, "fd00::/112", 10.8.0.0/16]
      expect: [service-cidr at spec.cidrs]
    - name: a range with host bits
      object: range
      set:
        spec.cidrs: [10.9.0.1/16]
      expect: ["service-cidr at spec.cidrs[0]"]
    - name: another range
      object: range
      was: {}
      set:
        spec.cidrs: [10.8.0.0/16]
      expect: [service-cidr at spec.cidrs]
