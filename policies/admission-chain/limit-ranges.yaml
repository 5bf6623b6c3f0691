apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: admission-chain }
spec:
  rules:
    # A LimitRange's defaults are filled in first, so a container has a limit for each maximum and a request for each minimum.
    - name: container-bounds
      reason: The server refuses a Pod with a container outside the bounds of its namespace's LimitRanges.
      each: ["Pod.spec.containers[]", "Pod.spec.initContainers[]"]
      operations: [CREATE]
      when: variables.bounds.size() > 0
      variables:
        max: variables.tightest.Container.max
        min: variables.tightest.Container.min
        ratio: variables.tightest.Container.maxLimitRequestRatio
        limits: self.?resources.limits.orValue({})
        requests: self.?resources.requests.orValue({})
        unlimited: (variables.max.map(name, name) + variables.ratio.map(name, name)).filter(name, !(name in variables.limits))
        unrequested: (variables.min.map(name, name) + variables.ratio.map(name, name)).filter(name, !(name in variables.requests))
      checks:
        - each: resources.limits[]
          when: key in variables.max
          require: "!quantity(self).isGreaterThan(quantity(variables.max[key].amount))"
          message: The ${key} limit ${self} is above the ${variables.max[key].amount} that ${variables.max[key].by} allows a container.
          fix: Lower it to ${variables.max[key].amount} or less.
        - each: resources.requests[]
          when: key in variables.min
          require: "!quantity(self).isLessThan(quantity(variables.min[key].amount))"
          message: The ${key} request ${self} is below the ${variables.min[key].amount} that ${variables.min[key].by} asks of a container.
          fix: Raise it to ${variables.min[key].amount} or more.
        - each: resources.limits[]
          when: key in variables.ratio && key in variables.requests
          require: >-
            sign(quantity(variables.requests[key])) > 0
            && quantity(self).inThousandths() / quantity(variables.requests[key]).inThousandths() * 1000.0
              <= quantity(variables.ratio[key].amount).inThousandths()
          message: >-
            The ${key} limit is ${self} and the request ${variables.requests[key]}, but ${variables.ratio[key].by} allows a
            ratio of ${variables.ratio[key].amount} at most.
          fix: Raise the request, or lower the limit.
        - require: variables.unlimited.size() == 0
          at: resources.limits
          message: Container ${quote(self.name)} has no ${variables.unlimited[0]} limit, which a LimitRange of the namespace needs.
          fix: Set resources.limits.${variables.unlimited[0]}.
        - require: variables.unrequested.size() == 0
          at: resources.requests
          message: Container ${quote(self.name)} has no ${variables.unrequested[0]} request, which a LimitRange of the namespace needs.
          fix: Set resources.requests.${variables.unrequested[0]}.

    - name: pod-bounds
      reason: The server refuses a Pod whose containers together are outside the bounds of its namespace's LimitRanges.
      each: Pod.spec
      operations: [CREATE]
      when: variables.bounds.exists(bound, bound.type == 'Pod')
      variables:
        max: variables.tightest.Pod.max
        min: variables.tightest.Pod.min
        ratio: variables.tightest.Pod.maxLimitRequestRatio
        limits: variables.totals.limits
        requests: variables.totals.requests
        unlimited: (variables.max.map(name, name) + variables.ratio.map(name, name)).filter(name, !(name in variables.limits))
        unrequested: (variables.min.map(name, name) + variables.ratio.map(name, name)).filter(name, !(name in variables.requests))
      checks:
        - each: &limits ["containers[].resources.limits[]", "initContainers[].resources.limits[]", "resources.limits[]"]
          when: key in variables.max && key in variables.limits
          require: >-
            ![variables.limits[key], variables.requests[?key].orValue(quantity('0'))]
            .exists(total, total.isGreaterThan(quantity(variables.max[key].amount)))
          message: The Pod's ${key} adds up to more than the ${variables.max[key].amount} that ${variables.max[key].by} allows a Pod.
          fix: Lower the limits and requests of its containers.
        - each: ["containers[].resources.requests[]", "initContainers[].resources.requests[]", "resources.requests[]"]
          when: key in variables.min && key in variables.requests
          require: >-
            ![variables.requests[key], variables.limits[?key].orValue(variables.requests[key])]
            .exists(total, total.isLessThan(quantity(variables.min[key].amount)))
          message: The Pod's ${key} adds up to less than the ${variables.min[key].amount} that ${variables.min[key].by} asks of a Pod.
          fix: Raise the requests and limits of its containers.
        - each: *limits
          when: key in variables.ratio && key in variables.requests && key in variables.limits
          require: >-
            sign(variables.requests[key]) > 0
            && variables.limits[key].inThousandths() / variables.requests[key].inThousandths() * 1000.0
              <= quantity(variables.ratio[key].amount).inThousandths()
          message: >-
            The Pod's ${key} limits are more than ${variables.ratio[key].amount} times its requests, which is all that
            ${variables.ratio[key].by} allows.
          fix: Raise the requests, or lower the limits.
        - each: containers[]
          require: key > 0 || variables.unlimited.size() == 0
          at: resources.limits
          message: The Pod has no ${variables.unlimited[0]} limit, which a LimitRange of the namespace needs.
          fix: Set resources.limits.${variables.unlimited[0]}.
        - each: containers[]
          require: key > 0 || variables.unrequested.size() == 0
          at: resources.requests
          message: The Pod has no ${variables.unrequested[0]} request, which a LimitRange of the namespace needs.
          fix: Set resources.requests.${variables.unrequested[0]}.

    - name: claim-bounds
      reason: The server refuses a claim outside the bounds of its namespace's LimitRanges.
      each: PersistentVolumeClaim.spec.resources.requests[]
      when: object.kind == 'PersistentVolumeClaim' && variables.bounds.size() > 0
      variables:
        max: variables.tightest.PersistentVolumeClaim.max
        min: variables.tightest.PersistentVolumeClaim.min
      checks:
        - when: key in variables.max
          require: "!quantity(self).isGreaterThan(quantity(variables.max[key].amount))"
          message: The claim for ${self} is above the ${variables.max[key].amount} that ${variables.max[key].by} allows.
          fix: Lower it to ${variables.max[key].amount} or less.
        - when: key in variables.min
          require: "!quantity(self).isLessThan(quantity(variables.min[key].amount))"
          message: The claim for ${self} is below the ${variables.min[key].amount} that ${variables.min[key].by} asks for.
          fix: Raise it to ${variables.min[key].amount} or more.
