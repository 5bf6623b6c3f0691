apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: admission-chain }
spec:
  # What others already use changes by the minute, so only what an object alone decides is judged.
  rules:
    - name: quota-demands
      reason: Under a quota on CPU or memory, the server refuses a Pod with a container that does not say what it needs.
      each: ["Pod.spec.containers[]", "Pod.spec.initContainers[]"]
      operations: [CREATE]
      when: variables.hard.size() > 0 && !has(variables.podResources.limits) && !has(variables.podResources.requests)
      checks:
        - when: "'requests.cpu' in variables.hard"
          require: self.?resources.requests.cpu.hasValue()
          at: resources.requests.cpu
          message: Container ${quote(self.name)} has no cpu request, which ${variables.hard['requests.cpu'].by} demands.
          fix: Set resources.requests.cpu, or give the namespace a LimitRange with a default.
        - when: "'requests.memory' in variables.hard"
          require: self.?resources.requests.memory.hasValue()
          at: resources.requests.memory
          message: Container ${quote(self.name)} has no memory request, which ${variables.hard['requests.memory'].by} demands.
          fix: Set resources.requests.memory, or give the namespace a LimitRange with a default.
        - when: "'limits.cpu' in variables.hard"
          require: self.?resources.limits.cpu.hasValue()
          at: resources.limits.cpu
          message: Container ${quote(self.name)} has no cpu limit, which ${variables.hard['limits.cpu'].by} demands.
          fix: Set resources.limits.cpu, or give the namespace a LimitRange with a default.
        - when: "'limits.memory' in variables.hard"
          require: self.?resources.limits.memory.hasValue()
          at: resources.limits.memory
          message: Container ${quote(self.name)} has no memory limit, which ${variables.hard['limits.memory'].by} demands.
          fix: Set resources.limits.memory, or give the namespace a LimitRange with a default.

    - name: quota-compute
      reason: The server refuses a Pod that alone needs more than its namespace's quota.
      each: Pod.spec
      operations: [CREATE]
      when: variables.hard.size() > 0
      variables:
        overhead: self.?overhead.orValue({})
      checks:
        - each: ["containers[].resources.requests[]", "initContainers[].resources.requests[]", "resources.requests[]"]
          when: >-
            'requests.' + key in variables.hard && key in variables.totals.requests
          require: >-
            !variables.totals.requests[key].add(quantity(variables.overhead[?key].orValue('0')))
            .isGreaterThan(quantity(variables.hard['requests.' + key].amount))
          message: >-
            The requests of one Pod for ${key} are more than the ${variables.hard['requests.' + key].amount} that
            ${variables.hard['requests.' + key].by} allows the whole namespace.
          fix: Ask for less, or raise the quota.
        - each: ["containers[].resources.limits[]", "initContainers[].resources.limits[]", "resources.limits[]"]
          when: key in ['cpu', 'memory', 'ephemeral-storage'] && 'limits.' + key in variables.hard && key in variables.totals.limits
          require: >-
            !variables.totals.limits[key].add(quantity(variables.overhead[?key].orValue('0')))
            .isGreaterThan(quantity(variables.hard['limits.' + key].amount))
          message: >-
            The limits of one Pod for ${key} are more than the ${variables.hard['limits.' + key].amount} that
            ${variables.hard['limits.' + key].by} allows the whole namespace.
          fix: Ask for less, or raise the quota.

    - name: quota-storage
      reason: The server refuses a claim that alone needs more than its namespace's quota.
      each: PersistentVolumeClaim.spec.resources.requests.storage
      when: object.kind == 'PersistentVolumeClaim' && oldSelf != self
      variables:
        exceeded: >-
          ['requests.storage', variables.storageClass + 'requests.storage'].filter(name, name in variables.hard)
          .map(name, variables.hard[name]).filter(each, quantity(self).isGreaterThan(quantity(each.amount)))
      require: variables.exceeded.size() == 0
      message: The claim for ${self} is more than the ${variables.exceeded[0].amount} that ${variables.exceeded[0].by} allows the whole namespace.
      fix: Ask for less, or raise the quota.

    - name: quota-count
      reason: A quota of zero forbids a kind in the namespace.
      each: Object
      operations: [CREATE]
      when: variables.hard.size() > 0
      variables:
        plural: request.resource.resource
        names: >-
          request.resource.group != '' ? ['count/' + variables.plural + '.' + request.resource.group]
          : ['count/' + variables.plural, variables.plural]
            + (object.kind == 'PersistentVolumeClaim' ? [variables.storageClass + variables.plural] : [])
        spent: variables.names.filter(name, name in variables.hard && sign(quantity(variables.hard[name].amount)) == 0)
      require: variables.spent.size() == 0
      at: kind
      message: The namespace may have no ${variables.spent[0]}, by ${variables.hard[variables.spent[0]].by}.
      fix: Use another namespace, or raise the quota.

    - name: quota-services
      reason: The server refuses a Service that alone needs more load balancers or node ports than its namespace's quota.
      each: Service.spec
      when: variables.hard.size() > 0
      variables:
        # Those of the Service, and of its earlier version.
        nodePorts: >-
          [self, oldSelf].map(spec, spec == null || !(spec.type in ['NodePort', 'LoadBalancer']) ? 0
            : spec.?ports.orValue([]).filter(port, spec.?allocateLoadBalancerNodePorts.orValue(true) || has(port.nodePort)).size())
      checks:
        - when: >-
            'services.loadbalancers' in variables.hard && (oldSelf == null || oldSelf.type != 'LoadBalancer')
          require: self.type != 'LoadBalancer' || sign(quantity(variables.hard['services.loadbalancers'].amount)) > 0
          at: type
          message: The namespace may have no load balancer, by ${variables.hard['services.loadbalancers'].by}.
          fix: Use the type ClusterIP, or raise the quota.
        - when: >-
            'services.nodeports' in variables.hard && variables.nodePorts[0] > variables.nodePorts[1]
          require: double(variables.nodePorts[0]) <= quantity(variables.hard['services.nodeports'].amount).asApproximateFloat()
          at: type
          message: >-
            The Service takes more node ports than the ${variables.hard['services.nodeports'].amount} that
            ${variables.hard['services.nodeports'].by} allows the whole namespace.
          fix: Use the type ClusterIP, or raise the quota.
