apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: quota-resource
      reason: The quota controller counts these resources, and any that has a domain.
      each: ResourceQuotaSpec.hard[]
      variables:
        isCount: &isCount >-
          key in ['pods', 'services', 'services.nodeports', 'services.loadbalancers', 'replicationcontrollers',
            'resourcequotas', 'secrets', 'configmaps', 'persistentvolumeclaims']
        isCompute: &isCompute key.matches('^(requests[.]|limits[.])?(cpu|memory|ephemeral-storage)$|^(requests[.])?hugepages-')
      checks:
        - require: >-
            key.hasFormat('qualified-name') &&
            (variables.isCount || variables.isCompute || key == 'requests.storage' || key.contains('/'))
          message: A quota cannot limit ${quote(key)}.
          fix: Use a name such as requests.cpu, limits.memory, pods or count/deployments.apps.
        - fields:
            .: { min: 0 }
        - when: variables.isCount || key.hasFormat('extended-resource')
          fields:
            .: { format: whole-quantity }

    - name: quota-above-limit
      reason: No Pod asks for more than its limit, so the quota of requests can never be used up.
      action: warn
      each: ResourceQuotaSpec.hard
      kubernetes: ">=1.35"
      operations: [CREATE]
      variables: { hard: self }
      checks:
        - each: [cpu, memory, '["requests.cpu"]', '["requests.memory"]', '["requests.ephemeral-storage"]']
          variables:
            limit: "'limits.' + key.replace('requests.', '')"
            isOverridden: "'requests.' + key in variables.hard"
          when: variables.limit in variables.hard && !variables.isOverridden
          require: "!quantity(self).isGreaterThan(quantity(variables.hard[variables.limit]))"
          message: The quota of ${key}, ${self}, is above that of ${variables.limit}.
          fix: Lower it to ${variables.hard[variables.limit]}, or raise ${variables.limit}.

    - name: quota-scope
      reason: A scope picks Pods or claims, so it can only limit what they use.
      each: ResourceQuotaSpec
      variables:
        standard: self.?hard.orValue({}).filter(name, !name.contains('/'))
        ofPods: "['pods', 'cpu', 'memory', 'requests.cpu', 'requests.memory', 'limits.cpu', 'limits.memory']"
        limitable: >-
          {'BestEffort': ['pods'], 'VolumeAttributesClass': ['persistentvolumeclaims', 'requests.storage']}
      checks:
        - each: ["scopes[]", "scopeSelector.matchExpressions[].scopeName"]
          fields:
            .:
              required: true
              enum:
                [
                  Terminating,
                  NotTerminating,
                  BestEffort,
                  NotBestEffort,
                  PriorityClass,
                  CrossNamespacePodAffinity,
                  VolumeAttributesClass,
                ]
        - each: ["scopes[]", "scopeSelector.matchExpressions[].scopeName"]
          variables:
            allowed: variables.limitable[?self].orValue(variables.ofPods)
          require: variables.standard.all(name, name in variables.allowed)
          message: The scope ${self} can only limit ${variables.allowed.join(', ')}.
          fix: Move the other resources to a quota without this scope.
        - each: ["scopes[]", "scopeSelector.matchExpressions[].scopeName"]
          kubernetes: <1.33
          require: self != 'VolumeAttributesClass'
          message: The scope VolumeAttributesClass needs Kubernetes 1.33.
          fix: Remove the scope.
        - each: scopes
          require: "!self.exists(scope, 'Not' + scope in self)"
          message: Two of the scopes exclude each other.
          fix: Keep one of them.
        - each: scopeSelector.matchExpressions
          require: "!self.exists(one, self.exists(other, other.scopeName == 'Not' + one.scopeName))"
          message: Two of the scopes exclude each other.
          fix: Keep one of them.
        - each: scopeSelector.matchExpressions[]
          fields:
            operator: { required: true, enum: [In, NotIn, Exists, DoesNotExist] }
        - each: scopeSelector.matchExpressions[]
          require: self.operator == 'Exists' || self.scopeName in ['PriorityClass', 'VolumeAttributesClass']
          at: operator
          message: The scope ${self.scopeName} only takes the operator Exists.
          fix: Use Exists.
        - when: oldSelf != null
          require: sets.equivalent(self.?scopes.orValue([]), oldSelf.?scopes.orValue([]))
          at: scopes
          message: scopes cannot change once the object exists.
          fix: Keep the old scopes, or delete the quota and create it again.

    - name: limit-range
      reason: Each entry limits one type of object.
      each: LimitRangeSpec.limits
      checks:
        - fields:
            .: { unique: type }
        - each: "[].type"
          require: self in ['Pod', 'Container', 'PersistentVolumeClaim'] || self.contains('/') && self.hasFormat('qualified-name')
          message: ${quote(self)} is not a type that can be limited.
          fix: Use Container, Pod or PersistentVolumeClaim.
        - each: "[]"
          when: self.type in ['Pod', 'Container']
          fields:
            min, max, default, defaultRequest, maxLimitRequestRatio: { keyFormat: container-resource }
        - each: ["[].min[]", "[].max[]", "[].default[]", "[].defaultRequest[]", "[].maxLimitRequestRatio[]"]
          when: "!(enclosing.LimitRangeItem.type in ['Pod', 'Container'])"
          variables: { isCount: *isCount, isCompute: *isCompute }
          require: >-
            key.hasFormat('qualified-name') &&
            (key in ['storage', 'requests.storage'] || variables.isCount || variables.isCompute || key.contains('/'))
          message: ${quote(key)} is not a resource.
          fix: Use storage.
        - each: "[]"
          when: self.type == 'Pod'
          fields:
            default, defaultRequest: { forbidden: true }
          message: Only containers get defaults.
          fix: Move it to an entry of the type Container.
        - each: "[]"
          require: self.type != 'PersistentVolumeClaim' || self.?min.?storage.hasValue() || self.?max.?storage.hasValue()
          message: An entry for claims needs min.storage or max.storage.
          fix: Add one of them.

    - name: limit-range-order
      reason: No container could meet limits that contradict each other.
      each: LimitRangeItem
      variables:
        min: self.?min.orValue({})
        defaultRequest: self.?defaultRequest.orValue({})
        default: self.?default.orValue({})
        max: self.?max.orValue({})
      checks:
        - each: min[]
          variables:
            ceilings: "[?variables.defaultRequest[?key], ?variables.default[?key], ?variables.max[?key]]"
          require: &isBelowCeilings variables.ceilings.all(ceiling, !quantity(self).isGreaterThan(quantity(ceiling)))
        - each: defaultRequest[]
          variables:
            ceilings: "[?variables.default[?key], ?variables.max[?key]]"
          require: *isBelowCeilings
        - each: default[]
          variables:
            ceilings: "[?variables.max[?key]]"
          require: *isBelowCeilings
        - each: defaultRequest[]
          when: key.contains('/') && !key.contains('kubernetes.io/') || key.startsWith('hugepages-')
          require: quantity(self) == quantity(variables.default[?key].orValue(self))
          message: The default request for ${key} must be the same as its default limit.
          fix: Remove it from defaultRequest.
        - each: maxLimitRequestRatio[]
          variables:
            ratio: quantity(self).inThousandths() / 1000.0
            isBounded: key in variables.max && sign(quantity(variables.min[?key].orValue('0'))) != 0
            widest: quantity(variables.max[key]).inThousandths() / quantity(variables.min[key]).inThousandths()
          require: variables.ratio >= 1.0 && !(variables.isBounded && variables.ratio > variables.widest)
          message: The ratio for ${key} must be from 1 to max divided by min.
          fix: Correct the ratio.
      message: The amounts of ${key} are out of order.
      fix: Keep min <= defaultRequest <= default <= max.
