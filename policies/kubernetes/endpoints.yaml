apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: endpoints
      reason: kube-proxy sends traffic to these addresses from every node.
      each: EndpointSubset
      checks:
        - fields:
            .: { atLeastOne: [addresses, notReadyAddresses] }
        - each: ["addresses[]", "notReadyAddresses[]"]
          fields:
            ip: { required: true, format: endpoint-ip }
            hostname: { format: dns-label }
            nodeName: { format: dns-subdomain }
        - each: ports[]
          fields:
            name: { format: dns-label }
            port: { required: true, min: 1, max: 65535 }
            protocol: { enum: [TCP, UDP, SCTP] }
            appProtocol: { format: qualified-name }
        - when: self.?ports.orValue([]).size() > 1
          fields:
            ports[].name: { required: true }
          message: With several ports, each needs a name.

    - name: endpoint-slice
      reason: A slice holds addresses of one type, and stays small.
      each: EndpointSlice
      checks:
        - fields:
            addressType: { required: true, enum: [IPv4, IPv6, FQDN], immutable: true }
            endpoints: { maxSize: 1000 }
            ports: { maxSize: 20000 }
            ports[].protocol: { enum: [TCP, UDP, SCTP] }
            ports[].appProtocol: { format: qualified-name }
        - each: ports[].name
          uniqueBy: self
          message: Another port has the same name.
          fix: Give each port its own name.
        - each: ports[].name
          when: self != ''
          fields:
            .: { format: dns-label }
        - each: endpoints[]
          fields:
            addresses: { required: true, maxSize: 100 }
            hostname: { format: dns-label }
            nodeName: { format: dns-subdomain }
            hints.forZones, hints.forNodes: { maxSize: 8, unique: name }
            hints.forZones[].name: { format: label-value }
            hints.forNodes[].name: { required: true, format: dns-subdomain }
        - each: endpoints[].hints.forZones
          require: self.filter(zone, zone.name == '').size() < 2
          message: Two zones have no name.
          fix: Name them.
        - each: endpoints[].addresses[]
          when: object.addressType in ['IPv4', 'IPv6']
          fields:
            .: { format: endpoint-ip }
        - each: endpoints[].addresses[]
          when: object.addressType in ['IPv4', 'IPv6'] && self.hasFormat('ip')
          require: self.hasFormat('ipv4') == (object.addressType == 'IPv4')
          message: ${quote(self)} is not an ${object.addressType} address.
          fix: Move it to a slice of the other type.
        - each: endpoints[].addresses[]
          kubernetes: ">=1.33"
          when: object.addressType == 'IPv6' && self.hasFormat('ipv6') && self != oldSelf
          fields:
            .: { format: canonical-ip }
        - each: endpoints[].addresses[]
          when: object.addressType == 'FQDN'
          fields:
            .: { format: domain }

    - name: fqdn-endpoints
      reason: kube-proxy ignores them.
      action: warn
      each: EndpointSlice.addressType
      require: self != 'FQDN'
      message: FQDN endpoints are deprecated.
      fix: Use an ExternalName Service.
