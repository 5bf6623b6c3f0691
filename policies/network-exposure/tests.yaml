apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: network-exposure }
spec:
  objects:
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { type: LoadBalancer, ports: [{ port: 443 }] }
    ingress:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: { name: web, annotations: { nginx.ingress.kubernetes.io/ssl-redirect: "true" } }
      spec: { tls: [{ hosts: ["*.example.com"] }], rules: [{ host: shop.example.com }] }
    policy:
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: { name: web }
      spec: { ingress: [{ ports: [{ port: 443 }] }] }
  cases:
    - name: a load balancer for HTTPS
    - name: a NodePort
      set:
        spec.type: NodePort
      expect: [service-type at spec.type]
    - name: an address of its own choosing
      set:
        spec.externalIPs: [192.0.2.1]
      expect: ["external-ips at spec.externalIPs[0]"]
    - name: an address that is allowed
      params: { externalIPs: [192.0.2.1] }
      set:
        spec.externalIPs: [192.0.2.1]
    - name: a database on a load balancer
      set:
        spec.ports[0].port: 5432
      expect: ["private-port at spec.ports[0].port"]
    - name: a name outside
      set:
        spec: { type: ExternalName, externalName: db.example.com }
    - name: a name for the node itself
      set:
        spec: { type: ExternalName, externalName: localhost }
      expect: [local-external-name at spec.externalName]
    - name: a host under a wildcard certificate
      object: ingress
      params: { domains: [example.com] }
    - name: no TLS
      object: ingress
      set:
        spec.tls: null
      expect: ["ingress-tls at spec.rules[0].host"]
    - name: no host
      object: ingress
      set:
        spec.rules[0].host: null
      expect: ["ingress-catch-all at spec.rules[0].host"]
    - name: a domain that only ends the same
      object: ingress
      params: { domains: [ample.com] }
      set:
        spec.rules[0].host: shop.example.com
      expect: ["ingress-domain at spec.rules[0].host"]
    - name: the host of another namespace
      object: ingress
      facts: [ingress]
      set:
        metadata.namespace: other
      expect: ["ingress-host-owner at spec.rules[0].host"]
    - name: a snippet
      object: ingress
      set:
        metadata.annotations["nginx.ingress.kubernetes.io/server-snippet"]: return 200;
      expect: ['ingress-snippet at metadata.annotations["nginx.ingress.kubernetes.io/server-snippet"]']
    - name: one port for everyone
      object: policy
    - name: every port for everyone
      object: policy
      set:
        spec.ingress[0]: {}
      expect: ["open-network-policy at spec.ingress[0]"]
