apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: ambiguous-address
      reason: &disagreement Programs disagree on leading zeros, and on host bits in a range.
      action: warn
      kubernetes: ">=1.33"
      each:
        - PodDNSConfig.nameservers[]
        - HostAlias.ip
        - ServiceSpec.clusterIPs[]
        - ServiceSpec.externalIPs[]
        - ServiceSpec.loadBalancerIP
        - ServiceSpec.loadBalancerSourceRanges[]
        - EndpointAddress.ip
        - Endpoint.addresses[]
        - IPBlock.cidr
        - IPBlock.except[]
        - NodeSpec.podCIDRs[]
      variables:
        # What the rules below deny needs no warning too.
        isCheckedStrictly: release >= 36 && oldObject == null && key != 'loadBalancerIP'
      checks:
        - when: "self.hasFormat(variables.isCheckedStrictly ? 'strict-ip' : 'ip')"
          fields:
            .: { format: canonical-ip }
        - when: "self.hasFormat(variables.isCheckedStrictly ? 'strict-cidr' : 'cidr')"
          fields:
            .: { format: canonical-cidr }

    - name: strict-pod-address
      reason: *disagreement
      kubernetes: ">=1.36"
      each: ["PodDNSConfig.nameservers[]", HostAlias.ip]
      when: self.hasFormat('ip')
      fields:
        .: { format: strict-ip }

    # In the kinds below, an update may keep the addresses that the object already has.
    - name: strict-service-address
      reason: *disagreement
      kubernetes: ">=1.36"
      each: core/Service
      variables:
        oldAddresses: oldSelf.?spec.?clusterIPs.orValue([]) + oldSelf.?spec.?externalIPs.orValue([])
        oldRanges: oldSelf.?spec.?loadBalancerSourceRanges.orValue([]).map(range, range.trim())
      checks:
        - each: ["spec.clusterIPs[]", "spec.externalIPs[]"]
          when: self.hasFormat('ip') && !(self in variables.oldAddresses)
          fields:
            .: { format: strict-ip }
        - each: spec.loadBalancerSourceRanges[]
          when: self.trim().hasFormat('cidr') && !(self.trim() in variables.oldRanges)
          require: self.trim().hasFormat('strict-cidr')
          message: ${quote(self)} is not a range of IP addresses that all programs read alike.
          fix: &firstAddress Write the first address of the range, as in 10.9.8.0/24, or /32 for one host. Drop leading zeros.
        - each: metadata.annotations["service.beta.kubernetes.io/load-balancer-source-ranges"]
          when: "!has(object.spec.loadBalancerSourceRanges) && self != oldSelf"
          variables:
            ranges: self.split(',').map(range, range.trim())
            ambiguous: variables.ranges.filter(range, range.hasFormat('cidr') && !range.hasFormat('strict-cidr'))
          require: variables.ambiguous.size() == 0
          message: ${quote(variables.ambiguous[0])} is not a range of IP addresses that all programs read alike.
          fix: *firstAddress

    - name: strict-endpoint-address
      reason: *disagreement
      kubernetes: ">=1.36"
      each: Endpoints.subsets
      when: self != oldSelf
      checks:
        - each: ["[].addresses[].ip", "[].notReadyAddresses[].ip"]
          when: self.hasFormat('ip')
          fields:
            .: { format: strict-ip }

    - name: strict-slice-address
      reason: *disagreement
      kubernetes: ">=1.36"
      each: EndpointSlice.endpoints
      when: object.addressType == 'IPv4' && self != oldSelf
      checks:
        - each: "[].addresses[]"
          when: self.hasFormat('ip')
          fields:
            .: { format: strict-ip }

    - name: strict-policy-range
      reason: *disagreement
      kubernetes: ">=1.36"
      each: ["IPBlock.cidr", "IPBlock.except[]"]
      when: self.hasFormat('cidr') && !self.hasFormat('strict-cidr')
      variables:
        oldIngress: oldObject.?spec.?ingress.orValue([]).map(rule, rule.?from.orValue([])).flatten()
        oldEgress: oldObject.?spec.?egress.orValue([]).map(rule, rule.?to.orValue([])).flatten()
        oldBlocks: (variables.oldIngress + variables.oldEgress).map(peer, has(peer.ipBlock), peer.ipBlock)
      checks:
        - when: "!variables.oldBlocks.exists(block, self == block.cidr || self in block.?except.orValue([]))"
          fields:
            .: { format: strict-cidr }

    - name: strict-node-range
      reason: *disagreement
      kubernetes: ">=1.36"
      each: NodeSpec.podCIDRs[]
      when: self.hasFormat('cidr') && self != oldSelf
      fields:
        .: { format: strict-cidr }
