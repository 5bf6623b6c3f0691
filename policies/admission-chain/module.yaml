apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: admission-chain, version: 1.0.0 }
spec:
  description: What the cluster's Namespaces, LimitRanges, quotas and admission policies refuse. It does not run at admission.
  facts:
    limitRanges: { kind: LimitRange, includeRequest: true }
    quotas: { kind: ResourceQuota, includeRequest: true }
  variables:
    home: object.metadata.?namespace.orValue('')
    bounds: >-
      (variables.home != '' && facts.limitRanges.isKnown() ? facts.limitRanges.within(variables.home).list() : [])
      .map(range, range.?spec.limits.orValue([]).map(item, ['min', 'max', 'maxLimitRequestRatio'].map(side,
        item[?side].orValue({}).filter(name, isQuantity(string(item[side][name]))).map(name, {
          'by': 'the LimitRange ' + quote(range.metadata.name),
          'type': item.?type.orValue(''), 'side': side, 'name': name, 'amount': item[side][name]
        })))).flatten(3)
    # The tightest bound by type, side and resource, as in tightest.Container.max.cpu.
    tightest: >-
      ['Container', 'Pod', 'PersistentVolumeClaim'].transformMapEntry(i, type, {
        type: ['min', 'max', 'maxLimitRequestRatio'].transformMapEntry(j, side, {
          side: cel.bind(own, variables.bounds.filter(bound, bound.type == type && bound.side == side),
            own.map(bound, bound.name).distinct().transformMapEntry(k, name, {
              name: own.filter(bound, bound.name == name)
                .sortBy(bound, quantity(bound.amount).asApproximateFloat() * (side == 'min' ? -1.0 : 1.0))[0]
            }))
        })
      })
    containers: object.spec.?initContainers.orValue([]) + object.spec.?containers.orValue([])
    podResources: "release >= 34 ? object.spec.?resources.orValue({}) : {}"
    # What a Pod asks for as a whole, as in totals.limits.cpu. What is set on the Pod counts for its containers.
    totals: >-
      ['requests', 'limits'].transformMapEntry(i, side, {
        side: cel.bind(own, variables.podResources[?side].orValue({}),
          (variables.containers.map(container, container.?resources[?side].orValue({})) + [own])
          .map(amounts, amounts.map(name, name)).flatten().distinct().transformMapEntry(j, name, {
            name: name in own ? quantity(own[name])
              : side == 'requests' ? object.spec.totalRequest(name) : object.spec.totalLimit(name)
          }))
      })
    # How the names of a quota start that are for the claim's class.
    storageClass: >-
      object.metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].or(object.spec.?storageClassName).orValue('')
      + '.storageclass.storage.k8s.io/'
    affinityTerms: >-
      [object.spec.?affinity.podAffinity.orValue({}), object.spec.?affinity.podAntiAffinity.orValue({})].map(affinity,
        affinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
        + affinity.?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).map(term, term.podAffinityTerm)).flatten()
    # The scopes that the object is in. Those that a selector can ask about have a value.
    scopes: >-
      object.apiVersion != 'v1' ? {}
      : object.kind == 'PersistentVolumeClaim' ? { 'VolumeAttributesClass': object.spec.?volumeAttributesClassName.orValue('') }
      : object.kind != 'Pod' ? {}
      : {
        'PriorityClass': object.spec.?priorityClassName.orValue(''),
        (has(object.spec.activeDeadlineSeconds) ? 'Terminating' : 'NotTerminating'): 'yes',
        (object.?status.qosClass.orValue('') == 'BestEffort' ? 'BestEffort' : 'NotBestEffort'): 'yes',
        'CrossNamespacePodAffinity':
          variables.affinityTerms.exists(term, has(term.namespaces) || has(term.namespaceSelector)) ? 'yes' : ''
      }
    allowances: >-
      (variables.home != '' && facts.quotas.isKnown() ? facts.quotas.within(variables.home).list() : [])
      .filter(quota,
        quota.?spec.scopes.orValue([]).all(scope, variables.scopes[?scope].orValue('') != '')
        && quota.?spec.scopeSelector.matchExpressions.orValue([]).all(term, term.scopeName in variables.scopes && (
          term.operator in ['In', 'NotIn']
            ? (variables.scopes[term.scopeName] in term.?values.orValue([])) == (term.operator == 'In')
            : (variables.scopes[term.scopeName] != '') == (term.operator == 'Exists'))))
      .map(quota, quota.?spec.hard.orValue({}).filter(name, isQuantity(string(quota.spec.hard[name]))).map(name, {
        'by': 'the ResourceQuota ' + quote(quota.metadata.name),
        'name': name.matches('^(cpu$|memory$|ephemeral-storage$|hugepages-)') ? 'requests.' + name : name,
        'amount': quota.spec.hard[name]
      })).flatten()
    # The smallest allowance of the quotas that cover the object, as in hard['limits.cpu'].
    hard: >-
      variables.allowances.map(each, each.name).distinct().transformMapEntry(i, name, {
        name: variables.allowances.filter(each, each.name == name).sortBy(each, quantity(each.amount).asApproximateFloat())[0]
      })
  rules:
    # The engine gives this name to what the Pod Security modules find, at the level and version of these labels.
    - name: pod-security
      reason: The server holds each Pod to the Pod Security level that the labels of its Namespace name.
      each: Namespace.metadata.labels[]
      when: oldSelf != self
      checks:
        - when: key.matches('^pod-security[.]kubernetes[.]io/(enforce|warn|audit)$')
          require: self in ['privileged', 'baseline', 'restricted']
          message: ${quote(self)} is not a Pod Security level.
          fix: Use privileged, baseline or restricted.
        - when: key.matches('^pod-security[.]kubernetes[.]io/(enforce|warn|audit)-version$')
          require: self.matches('^(latest|v1[.](0|[1-9][0-9]*))$')
          message: ${quote(self)} is not a version of the Pod Security Standards.
          fix: Use latest, or a release such as v1.33.
