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
      expect: [ingress]
    - name: an address for a host
      set:
        spec.rules[0].host: 10.0.0.1
      expect: [ingress]
    - name: no path type
      set:
        spec.rules[0].http.paths[0].pathType: null
      expect: [ingress-path]
    - name: a relative path
      set:
        spec.rules[0].http.paths[0].path: api
      expect: [ingress-path]
    - name: a backend with no port
      set:
        spec.rules[0].http.paths[0].backend.service.port: null
      expect: [ingress-backend]
    - name: one class twice
      set:
        spec.ingressClassName: a
        metadata.annotations: { kubernetes.io/ingress.class: a }
    - name: two classes
      set:
        spec.ingressClassName: a
        metadata.annotations: { kubernetes.io/ingress.class: b }
      expect: [ingress-class-conflict]
    - name: the class annotation
      set:
        metadata.annotations: { kubernetes.io/ingress.class: a }
      expect: [ingress-class-annotation]
    - name: a controller with no domain
      object: class
      set:
        spec.controller: nginx
      expect: [ingress-class]
    - name: a policy type in lowercase
      object: policy
      set:
        spec.policyTypes: [egress]
      expect: [network-policy]
    - name: a range that runs backwards
      object: policy
      set:
        spec.egress[0].ports[0].endPort: 80
      expect: [network-policy-port]
    - name: an exception outside its block
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.except: [192.168.0.0/16]
      expect: [network-policy-peer]
    - name: host bits in a block
      object: policy
      set:
        spec.egress[0].to[0].ipBlock.cidr: 10.0.0.1/8
      expect: [ambiguous-address]
    - name: a name that is no address
      object: address
      set:
        metadata.name: web
      expect: [ip-address]
    - name: two ranges of one family
      object: range
      set:
        spec.cidrs[1]: 10.8.0.0/16
      expect: [service-cidr]
