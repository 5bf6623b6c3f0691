apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: ingress
      reason: An Ingress routes requests by the name of their host.
      each: IngressSpec
      checks:
        - fields:
            .: { atLeastOne: [rules, defaultBackend] }
            ingressClassName, tls[].secretName: { format: dns-subdomain }
            rules[].host, tls[].hosts[]: { format: wildcard-host }
            rules[].http.paths: { required: true }
        - each: rules[].host
          require: "!self.hasFormat('ip')"
          message: ${quote(self)} is an IP address, and not a DNS name.
          fix: Use a name, or remove host to match every request.

    - name: ingress-path
      reason: Controllers compare these paths with paths that are already clean.
      each: HTTPIngressPath
      variables:
        path: self.?path.orValue('')
        isMatched: self.?pathType.orValue('') in ['Exact', 'Prefix']
      checks:
        - fields:
            pathType: { required: true, enum: [Exact, Prefix, ImplementationSpecific] }
          mend: { when: "!has(self.pathType)", set: { pathType: ImplementationSpecific } }
        - require: variables.path.startsWith('/') || variables.path == '' && !variables.isMatched
          at: path
          message: The path must start with /.
          fix: Write /${variables.path}
          mend: { set: { path: "/${variables.path}" } }
        - when: variables.isMatched
          require: "!variables.path.matches('//|/[.][.]?(/|$)|%2[fF]')"
          at: path
          message: The path has //, /./, /../ or an escaped slash in it.
          fix: Write it as a plain path, or use the pathType ImplementationSpecific.

    - name: ingress-backend
      reason: A backend is one port of a Service, or another object.
      each: IngressBackend
      checks:
        - fields:
            .: { exactlyOne: [service, resource] }
            service.port: { exactlyOne: [number, name] }
            service.port.number: { min: 1, max: 65535 }
            service.port.name: { format: port-name }
            resource.apiGroup: { format: dns-subdomain }
            resource.kind, resource.name: { required: true, format: path-segment }
        - kubernetes: <1.36
          fields:
            service.name: { required: true, format: dns-1035-label }
        - kubernetes: ">=1.36"
          fields:
            service.name: { required: true, format: dns-label }

    - name: ingress-class-conflict
      reason: Controllers differ on which of the two they read.
      each: Ingress.metadata.annotations["kubernetes.io/ingress.class"]
      operations: [CREATE]
      require: object.spec.?ingressClassName.orValue(self) == self
      message: The annotation names another class than ingressClassName does.
      fix: Remove the annotation.

    - name: ingress-class-annotation
      reason: A field has replaced the annotation.
      action: warn
      each: Ingress.metadata.annotations["kubernetes.io/ingress.class"]
      kubernetes: ">=1.18"
      operations: [CREATE]
      require: has(object.spec.ingressClassName)
      message: The annotation kubernetes.io/ingress.class is deprecated.
      fix: Use spec.ingressClassName.

    - name: ingress-class
      reason: A controller finds its classes by its own name.
      each: IngressClassSpec
      checks:
        - fields:
            controller: { required: true, format: domain-prefixed-path, maxSize: 250, immutable: true }
            parameters.apiGroup: { format: dns-subdomain }
            parameters.kind, parameters.name: { required: true, format: path-segment }
            parameters.scope: { enum: [Cluster, Namespace] }
            parameters.namespace: { format: dns-label }
        - each: parameters
          require: has(self.namespace) == (self.scope == 'Namespace')
          at: namespace
          message: namespace goes with the scope Namespace, and with no other.
          fix: Set both, or neither.

    - name: network-policy
      reason: A policy governs traffic in, out, or both.
      each: NetworkPolicySpec
      fields:
        policyTypes: { maxSize: 2 }
        policyTypes[]: { enum: [Ingress, Egress] }

    - name: network-policy-port
      reason: A range of ports runs from one number to a larger one.
      each: NetworkPolicyPort
      checks:
        - fields:
            protocol: { enum: [TCP, UDP, SCTP] }
            port: { min: 1, max: 65535, format: port-name }
            endPort: { min: 1, max: 65535 }
        - when: has(self.endPort)
          require: has(self.port) && type(self.port) == int && self.port <= self.endPort
          at: endPort
          message: endPort needs a port that is a number, and not above it.
          fix: Set port to the first number of the range.

    - name: network-policy-peer
      reason: A peer is either Pods or addresses.
      each: NetworkPolicyPeer
      checks:
        - fields:
            .: { atLeastOne: [podSelector, namespaceSelector, ipBlock] }
            ipBlock.cidr, ipBlock.except[]: { required: true, format: cidr }
        - when: has(self.ipBlock)
          fields:
            podSelector, namespaceSelector: { forbidden: true }
          message: A peer with an ipBlock cannot have a selector too.
          fix: Start a new peer with a dash.
        - each: ipBlock.except[]
          when: self.hasFormat('cidr') && enclosing.IPBlock.cidr.hasFormat('cidr')
          require: self.isSubnetOf(enclosing.IPBlock.cidr)
          message: ${self} is not a smaller range inside ${enclosing.IPBlock.cidr}.
          fix: Remove it, or correct one of the two.

    - name: ip-address
      reason: The name is the address, so that no address is allocated twice.
      each: IPAddress
      fields:
        metadata.name: { required: true, format: canonical-ip }
        metadata.generateName: { forbidden: true }
        spec.parentRef: { required: true, immutable: true }
        spec.parentRef.group: { format: dns-subdomain }
        spec.parentRef.resource, spec.parentRef.name: { required: true, format: path-segment }
        spec.parentRef.namespace: { format: path-segment }

    - name: service-cidr
      reason: Services hold addresses from these ranges.
      each: ServiceCIDRSpec
      checks:
        - fields:
            cidrs: { required: true, maxSize: 2 }
            cidrs[]: { format: canonical-cidr }
        - each: cidrs[]
          when: enclosing.ServiceCIDRSpec.cidrs.size() == 2
          uniqueBy: self.contains(':')
          message: The two ranges must be of different IP families.
          fix: Put this one in a ServiceCIDR of its own.
        - when: oldSelf != null && has(oldSelf.cidrs)
          require: oldSelf.cidrs.all(index, range, self.?cidrs[?index] == optional.of(range))
          at: cidrs
          message: A range cannot be changed or removed.
          fix: Create another ServiceCIDR.
