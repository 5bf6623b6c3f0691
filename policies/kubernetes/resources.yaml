apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: resource-amount
      reason: The scheduler subtracts these amounts from what a node has.
      each: [ResourceRequirements.requests, ResourceRequirements.limits, PodSpec.overhead, Overhead.podFixed]
      checks:
        - fields:
            .: { keyFormat: container-resource }
            "[]": { min: 0 }
        - each: "[]"
          when: key.contains('/') && key.hasFormat('extended-resource')
          fields:
            .: { format: whole-quantity }
        - each: "[]"
          when: key.startsWith('hugepages-')
          variables:
            page: key.substring('hugepages-'.size())
            isPageSize: variables.page.hasFormat('whole-quantity') && sign(quantity(variables.page)) > 0
            pageBytes: int(quantity(variables.page).asApproximateFloat())
            bytes: int(quantity(self).asApproximateFloat())
          require: variables.isPageSize && self.hasFormat('whole-quantity') && variables.bytes % variables.pageBytes == 0
          message: ${self} is not a whole number of ${key}.
          fix: Name a page size, as in hugepages-2Mi, and ask for a multiple of it.

    - name: request-above-limit
      reason: A container cannot be promised more than it may use.
      each: ResourceRequirements
      when: has(self.requests) && has(self.limits)
      variables: { limits: self.limits }
      checks:
        - each: requests[]
          when: key in variables.limits && self != variables.limits[key]
          require: "!quantity(self).isGreaterThan(quantity(variables.limits[key]))"
          message: The request for ${key}, ${self}, is above its limit of ${variables.limits[key]}.
          fix: Lower the request, or raise the limit.

    - name: overcommit
      reason: Devices and huge pages cannot be shared.
      each: ResourceRequirements.requests[]
      when: key.contains('/') && !key.contains('kubernetes.io/') || key.startsWith('hugepages-')
      variables:
        limit: enclosing.ResourceRequirements.?limits[?key]
      require: variables.limit.hasValue() && quantity(variables.limit.value()) == quantity(self)
      message: ${key} needs a limit that is the same as its request.
      fix: Set its limit to ${self}.

    - name: huge-pages-alone
      reason: The quality of service of a Pod follows from its CPU and memory.
      each: [ResourceRequirements.requests, ResourceRequirements.limits, PodSpec.overhead, Overhead.podFixed]
      when: "!has(self.cpu) && !has(self.memory) && self.exists(name, name.startsWith('hugepages-'))"
      variables:
        resources: enclosing.ResourceRequirements
        hasCpu: variables.resources.?requests.cpu.hasValue() || variables.resources.?limits.cpu.hasValue()
        hasMemory: variables.resources.?requests.memory.hasValue() || variables.resources.?limits.memory.hasValue()
      require: variables.resources != null && (variables.hasCpu || variables.hasMemory)
      message: Huge pages cannot be asked for without CPU or memory.
      fix: Add cpu or memory.

    - name: fractional-bytes
      reason: A lowercase m means thousandths, and is nearly always a slip.
      action: warn
      each:
        - Container.resources.requests
        - Container.resources.limits
        - PodSpec.overhead
        - VolumeResourceRequirements.requests
        - VolumeResourceRequirements.limits
      checks:
        - each: [memory, ephemeral-storage, storage]
          # Only a claim has storage, and only a Pod has the other two.
          when: (key == 'storage') == (enclosing.VolumeResourceRequirements != null)
          fields:
            .: { format: whole-quantity }
      message: ${self} is not a whole number of bytes.
      fix: Use Mi or M for megabytes, and write a fraction of Gi in Mi.
      mend:
        # 1.1Gi is stored as 1181116006400m, which nobody typed.
        when: self.matches('^[0-9]{1,5}m$')
        set: { .: "${self.replace('m', 'Mi')}" }

    - name: pod-resources
      reason: The containers share what their Pod is given.
      each: PodSpec.resources
      checks:
        - fields:
            claims: { forbidden: true }
        - each: ["requests[]", "limits[]"]
          require: key in ['cpu', 'memory'] || key.startsWith('hugepages-')
          message: ${quote(key)} cannot be set for a whole Pod.
          fix: Move it to a container.
        - each: requests[]
          require: "!enclosing.PodSpec.totalRequest(key).isGreaterThan(quantity(self))"
          message: The containers together ask for more ${key} than the Pod's ${self}.
          fix: Raise the Pod's request, or lower theirs.
        - each: limits[]
          variables:
            limit: quantity(self)
            isAboveInSum: enclosing.PodSpec.totalLimit(key).isGreaterThan(variables.limit)
            containerLimits: enclosing.PodSpec.?containers.orValue([]).map(each, each.resources.?limits[?key].orValue('0'))
            isAboveInOne: variables.containerLimits.exists(each, quantity(each).isGreaterThan(variables.limit))
          require: "key.startsWith('hugepages-') ? !variables.isAboveInSum : !variables.isAboveInOne"
          message: The containers may use more ${key} than the Pod's limit of ${self}.
          fix: Raise the Pod's limit, or lower theirs.

    - name: pod-resource-claim
      reason: Each entry names one claim, or one template to make a claim from.
      each: PodSpec.resourceClaims
      fields:
        .: { unique: name }
        "[]": { exactlyOne: [resourceClaimName, resourceClaimTemplateName] }
        "[].name": { required: true, format: dns-label }
        "[].resourceClaimName, [].resourceClaimTemplateName": { format: dns-subdomain }

    - name: container-resource-claim
      reason: A container uses the claims that its Pod lists.
      each: Container.resources.claims
      variables:
        claims: self
      checks:
        - each: "[]"
          fields:
            request: { format: dns-label }
        - each: "[]"
          require: enclosing.PodSpec.?resourceClaims.orValue([]).exists(claim, claim.name == self.name)
          message: The Pod has no resource claim named ${quote(self.name)}.
          fix: Add it to resourceClaims, or correct the name.
        - each: "[]"
          variables:
            earlierUses: variables.claims.slice(0, key).filter(other, other.name == self.name)
          # A use with no request takes the whole claim.
          require: variables.earlierUses.all(other, has(other.request) && has(self.request) && other.request != self.request)
          message: The container already uses the claim ${quote(self.name)}.
          fix: Remove one of the two.
