apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: service-name
      reason: The name of a Service is a label of its DNS name.
      each: core/Service
      checks:
        - kubernetes: <1.36
          fields:
            metadata.name: { required: true, format: dns-1035-label }
            metadata.generateName: { format: dns-1035-label-prefix }
        - kubernetes: ">=1.36"
          fields:
            metadata.name: { required: true, format: dns-label }
            metadata.generateName: { format: dns-label-prefix }

    - name: service
      reason: kube-proxy knows these ways to route traffic.
      each: ServiceSpec
      checks:
        - fields:
            type: { enum: [ClusterIP, NodePort, LoadBalancer, ExternalName] }
            selector: { keyFormat: qualified-name }
            selector[]: { format: label-value }
            sessionAffinity: { enum: [None, ClientIP] }
            sessionAffinityConfig.clientIP.timeoutSeconds: { min: 1, max: 86400 }
            externalIPs[]: { format: endpoint-ip }
            internalTrafficPolicy, externalTrafficPolicy: { enum: [Cluster, Local] }
        - each: trafficDistribution
          kubernetes: <1.34
          fields:
            .: { enum: [PreferClose] }
        - each: trafficDistribution
          kubernetes: ">=1.34"
          fields:
            .: { enum: [PreferSameZone, PreferSameNode, PreferClose] }

    - name: service-ports
      reason: Endpoints and DNS records tell the ports of a Service apart by name.
      each: ServiceSpec
      checks:
        - when: self.type != 'ExternalName' && self.?clusterIP.orValue('') != 'None'
          fields:
            ports: { required: true }
        - fields:
            ports: { unique: name }
            ports[].name: { format: dns-label }
            ports[].port: { required: true, min: 1, max: 65535 }
            ports[].protocol: { enum: [TCP, UDP, SCTP] }
            ports[].appProtocol: { format: qualified-name }
        # The allocator checks this, and it sees neither an ExternalName nor a port that the Service had before.
        - each: ports[]
          when: >-
            has(self.nodePort) && object.spec.type != 'ExternalName' &&
            (oldObject == null || !oldObject.?spec.ports.orValue([]).exists(old, old.?nodePort.orValue(0) == self.nodePort))
          fields:
            nodePort: { min: 1, max: 65535 }
        # It is a copy of port by default, which has been reported.
        - each: ports[]
          when: self.targetPort != self.port
          fields:
            targetPort: { min: 1, max: 65535, format: port-name }
        - when: self.?ports.orValue([]).size() > 1
          fields:
            ports[].name: { required: true }
          message: With several ports, each needs a name.
        - fields:
            ports: { unique: [port, protocol] }
        - each: ports[].nodePort
          uniqueBy: "[string(self), enclosing.ServicePort.protocol]"
          message: Another port already has the node port ${self}.
          fix: Use another, or remove it and the server picks one.

    - name: service-type
      reason: These fields only mean something for some types of Service.
      each: ServiceSpec
      checks:
        - when: self.type == 'ClusterIP'
          fields:
            ports[].nodePort: { forbidden: true }
          message: A Service of the type ClusterIP, which is the default, has no node ports.
          fix: Remove nodePort, or set type to NodePort.
        - when: self.type != 'LoadBalancer'
          fields:
            loadBalancerSourceRanges, loadBalancerClass, allocateLoadBalancerNodePorts: { forbidden: true }
          message: Only a LoadBalancer can have this field.
          fix: Remove it, or set type to LoadBalancer.
        - when: has(self.externalTrafficPolicy)
          require: self.type in ['NodePort', 'LoadBalancer'] || self.type == 'ClusterIP' && has(self.externalIPs)
          at: externalTrafficPolicy
          message: This Service gets no traffic from outside the cluster.
          fix: Remove externalTrafficPolicy, or set type to NodePort or LoadBalancer.
        - when: has(self.healthCheckNodePort)
          require: self.type == 'LoadBalancer' && self.externalTrafficPolicy == 'Local'
          at: healthCheckNodePort
          message: Only a LoadBalancer whose externalTrafficPolicy is Local has a health check port.
          fix: Remove healthCheckNodePort.
        - require: "!(self.type in ['NodePort', 'LoadBalancer'] && self.?clusterIP.orValue('') == 'None')"
          at: clusterIP
          message: A ${self.type} Service cannot be headless.
          fix: Remove clusterIP.

    - name: external-name
      reason: Such a Service is only a CNAME record.
      each: ServiceSpec
      when: self.type == 'ExternalName'
      fields:
        externalName: { required: true, format: host-name }
        clusterIPs, ipFamilies, ipFamilyPolicy: { forbidden: true }

    - name: cluster-ip
      reason: A Service has at most one address of each family.
      each: ServiceSpec
      when: self.type != 'ExternalName'
      variables:
        addresses: self.?clusterIPs.orValue([])
        families: "variables.addresses.map(ip, ip.hasFormat('ip'), ip.hasFormat('ipv4') ? 'IPv4' : 'IPv6')"
      checks:
        - fields:
            ipFamilies: { unique: true }
            ipFamilies[]: { enum: [IPv4, IPv6] }
            ipFamilyPolicy: { enum: [SingleStack, PreferDualStack, RequireDualStack] }
        - when: has(self.clusterIPs) && self.clusterIPs != ['None']
          fields:
            clusterIPs[]: { format: ip }
          fix: Write an address from the cluster's range, or None for a headless Service. Without it the server picks one.
        - when: has(self.clusterIPs)
          require: self.clusterIPs[0] == self.?clusterIP.orValue('')
          at: clusterIPs
          message: The first of clusterIPs must also be in clusterIP.
          fix: Set clusterIP to ${quote(self.clusterIPs[0])}.
        - when: has(self.clusterIPs)
          variables:
            followsIpFamilies: variables.families.all(index, family, self.?ipFamilies[?index].orValue(family) == family)
          require: variables.families.distinct() == variables.families && variables.followsIpFamilies
          at: clusterIPs
          message: The addresses must be of different families, in the order of ipFamilies.
          fix: Correct clusterIPs or ipFamilies.
        - when: self.?ipFamilyPolicy.orValue('') == 'SingleStack'
          fields:
            clusterIPs, ipFamilies: { maxSize: 1 }
          fix: Set ipFamilyPolicy to PreferDualStack or RequireDualStack.

    - name: load-balancer
      reason: The controller of the load balancer reads these.
      each: core/Service
      checks:
        - fields:
            spec.loadBalancerClass: { format: qualified-name }
            spec.healthCheckNodePort: { min: 1, max: 65535 }
        - each: spec.loadBalancerSourceRanges[]
          require: self.trim().hasFormat('cidr')
          message: ${quote(self)} is not a range of IP addresses.
          fix: Write an address and a prefix length, as in 10.9.8.0/24, or 10.9.8.7/32 for one host.
        - each: metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]
          when: "!has(object.spec.loadBalancerSourceRanges)"
          require: >-
            object.spec.type == 'LoadBalancer' &&
            (self.trim() == '' || self.split(',').all(range, range.trim().hasFormat('cidr')))
          message: This annotation is a list of IP ranges, and only a LoadBalancer can have it.
          fix: Write ranges with commas between them, as in 10.9.8.0/24,10.1.0.0/16.

    - name: topology-mode
      reason: One annotation is the new name of the other.
      each: core/Service.metadata.annotations
      when: "'service.kubernetes.io/topology-aware-hints' in self && 'service.kubernetes.io/topology-mode' in self"
      require: self['service.kubernetes.io/topology-aware-hints'] == self['service.kubernetes.io/topology-mode']
      at: '["service.kubernetes.io/topology-mode"]'
      message: topology-mode and topology-aware-hints differ.
      fix: Remove topology-aware-hints.

    - name: service-update
      reason: Clients and load balancers hold on to what was allocated.
      each: ServiceSpec
      operations: [UPDATE]
      when: self.type != 'ExternalName' && oldSelf.type != 'ExternalName'
      checks:
        # When the old manifest names no address, the live object has one that only the cluster knows.
        - when: has(oldSelf.clusterIP) || self.?clusterIP.orValue('') == 'None'
          fields:
            clusterIP: { immutable: true }
        - when: has(oldSelf.ipFamilies) && has(self.ipFamilies) && self.?clusterIP.orValue('') != 'None'
          fields:
            ipFamilies[0]: { immutable: true }
        - when: self.type == 'LoadBalancer' && oldSelf.type == 'LoadBalancer'
          fields:
            loadBalancerClass: { immutable: true }
        - when: has(self.healthCheckNodePort) && has(oldSelf.healthCheckNodePort)
          fields:
            healthCheckNodePort: { immutable: true }

    - name: ignored-service-field
      reason: The server takes the field, and nothing reads it.
      action: warn
      each: ServiceSpec
      checks:
        - when: self.type == 'ExternalName'
          fields:
            externalIPs: { forbidden: true }
          message: An ExternalName Service ignores externalIPs.
        - when: self.type != 'ExternalName'
          fields:
            externalName: { forbidden: true }
          message: Only an ExternalName Service reads externalName.
        - when: self.?clusterIP.orValue('') == 'None'
          fields:
            loadBalancerIP, externalIPs, sessionAffinityConfig: { forbidden: true }
          message: A headless Service ignores external addresses and session affinity.
          fix: Remove loadBalancerIP, externalIPs and sessionAffinity.

    - name: deprecated-service-setting
      reason: Something newer has replaced it.
      action: warn
      each: core/Service
      checks:
        - kubernetes: ">=1.27"
          fields:
            metadata.annotations["service.kubernetes.io/topology-aware-hints"]: { forbidden: true }
          message: The annotation topology-aware-hints is deprecated.
          fix: Use service.kubernetes.io/topology-mode.
        - each: spec.trafficDistribution
          kubernetes: ">=1.35"
          require: self != 'PreferClose'
          message: PreferClose is deprecated.
          fix: Use PreferSameZone, which does the same.
          mend: { set: { .: PreferSameZone }, safe: true }
        # A Service that ignores the field has its own warning.
        - kubernetes: ">=1.36"
          when: self.spec.type != 'ExternalName' && self.spec.?clusterIP.orValue('') != 'None'
          fields:
            spec.externalIPs: { forbidden: true }
          message: externalIPs is deprecated, and some clusters no longer implement it.
          fix: Use a LoadBalancer, a NodePort or a Gateway.

    - name: node-port-range
      reason: The server refuses a node port outside the range that it was started with.
      action: warn
      each: [ServicePort.nodePort, ServiceSpec.healthCheckNodePort]
      require: self < 1 || self > 65535 || self >= 30000 && self <= 32767
      message: Port ${self} is outside the default range of node ports.
      fix: Use one from 30000 to 32767, unless the cluster has another range.
