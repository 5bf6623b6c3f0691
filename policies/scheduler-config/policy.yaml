apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: scheduler-config }
spec:
  rules:
    - name: policy-syntax
      reason: The scheduler exits when it cannot read its policy.
      each: &policy ConfigMap.data["policy.cfg"]
      kubernetes: <1.23
      # Other programs have a policy.cfg too.
      when: self.matches('\\b(predicates|priorities|extenders|Policy|hardPodAffinitySymmetricWeight)\\b')
      fields:
        .: { parses: true }

    - name: policy-removed
      reason: Kubernetes 1.23 removed the Policy, and the flags that load one.
      action: warn
      each: *policy
      kubernetes: ">=1.23"
      require: "!self.matches('\\\\b(predicates|priorities)\\\\b|kind\\\\W+Policy\\\\b')"
      message: No scheduler of Kubernetes 1.${release} can load a Policy.
      fix: Write a KubeSchedulerConfiguration, or choose a scheduler profile on OpenShift.

    - name: policy-fields
      reason: The scheduler reads its policy strictly, and exits on any field that is unknown or out of range.
      each: *policy
      kubernetes: &withPlugins ">=1.17 <1.23"
      parse: &parse { matching: '\b(predicates|priorities|extenders|Policy|hardPodAffinitySymmetricWeight)\b' }
      checks:
        - fields:
            .:
              schema:
                type: object
                required: [kind, apiVersion]
                properties:
                  kind: { type: string, enum: [Policy] }
                  apiVersion: { type: string, enum: [v1, kubescheduler.config.k8s.io/v1] }
                  hardPodAffinitySymmetricWeight: { type: integer, minimum: 0, maximum: 100 }
                  alwaysCheckAllPredicates: { type: boolean }
                  extenders: { type: array, items: { type: object, x-kubernetes-preserve-unknown-fields: true } }
                  predicates:
                    type: array
                    items:
                      type: object
                      required: [name]
                      properties:
                        name: &text { type: string }
                        argument:
                          type: object
                          minProperties: 1
                          maxProperties: 1
                          properties:
                            serviceAffinity:
                              { type: object, properties: { labels: &texts { type: array, items: *text } } }
                            labelsPresence:
                              { type: object, properties: { labels: *texts, presence: { type: boolean } } }
                  priorities:
                    type: array
                    items:
                      type: object
                      required: [name, weight]
                      properties:
                        name: *text
                        weight: { type: integer, minimum: 1 }
                        argument:
                          type: object
                          minProperties: 1
                          maxProperties: 1
                          properties:
                            serviceAntiAffinity: { type: object, properties: { label: *text } }
                            labelPreference: { type: object, properties: { label: *text, presence: { type: boolean } } }
                            requestedToCapacityRatioArguments:
                              type: object
                              properties:
                                resources:
                                  type: array
                                  items: { type: object, properties: { name: *text, weight: { type: integer } } }
                                shape:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      utilization: { type: integer, minimum: 0, maximum: 100 }
                                      score: { type: integer, minimum: 0, maximum: 10 }
        - kubernetes: ">=1.18 <1.22"
          fields:
            priorities[].weight: { max: 2147483647 }

    - name: policy-names
      reason: The scheduler exits on a predicate or a priority that it does not have.
      each: *policy
      kubernetes: *withPlugins
      parse: *parse
      variables:
        predicates: >-
          ['GeneralPredicates', 'PodFitsResources', 'HostName', 'PodFitsHostPorts', 'PodFitsPorts', 'MatchNodeSelector',
           'NoDiskConflict', 'PodToleratesNodeTaints', 'CheckNodeUnschedulable', 'MaxEBSVolumeCount',
           'MaxGCEPDVolumeCount', 'MaxAzureDiskVolumeCount', 'MaxCinderVolumeCount', 'MaxCSIVolumeCountPred',
           'NoVolumeZoneConflict', 'MatchInterPodAffinity', 'CheckVolumeBinding']
          + (release >= 18 ? ['EvenPodsSpread'] : [])
          + (release >= 18 && release <= 21 ? ['CheckNodeLabelPresence', 'CheckServiceAffinity'] : [])
        priorities: >-
          ['EqualPriority', 'MostRequestedPriority', 'LeastRequestedPriority', 'BalancedResourceAllocation',
           'SelectorSpreadPriority', 'ServiceSpreadingPriority', 'InterPodAffinityPriority',
           'NodePreferAvoidPodsPriority', 'NodeAffinityPriority', 'TaintTolerationPriority', 'ImageLocalityPriority',
           release >= 18 ? 'EvenPodsSpreadPriority' : 'RequestedToCapacityRatioPriority']
      checks:
        # With an argument, the name is only a label.
        - each: predicates[]
          when: has(self.name) && !has(self.argument)
          require: self.name in variables.predicates
          at: name
          message: Kubernetes 1.${release} has no predicate ${quote(self.name)}.${didYouMean(self.name, variables.predicates)}
        - each: priorities[]
          when: has(self.name) && !has(self.argument)
          require: self.name in variables.priorities
          at: name
          message: Kubernetes 1.${release} has no priority ${quote(self.name)}.${didYouMean(self.name, variables.priorities)}
      fix: Correct the name, or remove the item.

    - name: policy-general-predicates
      reason: GeneralPredicates stands for four others, and these schedulers exit when they register a plugin twice.
      each: *policy
      kubernetes: ">=1.17 <1.20"
      parse: *parse
      when: type(self.?predicates.orValue(0)) == list && self.predicates.exists(each, each.?name.orValue('') == 'GeneralPredicates')
      checks:
        - each: predicates[]
          when: has(self.name) && !has(self.argument)
          require: >-
            !(self.name in ['PodFitsResources', 'HostName', 'PodFitsHostPorts', 'MatchNodeSelector']) &&
            (self.name != 'PodFitsPorts' || release == 17)
          at: name
          message: GeneralPredicates already includes ${self.name}, so the scheduler exits.
          fix: Remove ${self.name}.

    - name: policy-arguments
      reason: All the arguments of one kind go to one plugin, so they must agree.
      each: *policy
      kubernetes: *withPlugins
      parse: *parse
      variables:
        priorities: "type(self.?priorities.orValue(0)) == list ? self.priorities : []"
        firstWeights: >-
          ['labelPreference', 'serviceAntiAffinity'].transformMapEntry(index, kind,
            {kind: variables.priorities.filter(each, each.?argument[?kind].hasValue())[?0].?weight})
        absentLabels: >-
          self.predicates.filter(each, each.?argument.labelsPresence.hasValue() && !each.argument.labelsPresence.?presence.orValue(false))
            .map(each, each.argument.labelsPresence.?labels.orValue([])).flatten()
      checks:
        - each: priorities[]
          require: variables.firstWeights.all(kind, weight, !self.?argument[?kind].hasValue() || self.?weight == weight)
          at: weight
          message: Priorities with the same kind of argument must have the same weight.
          fix: Give them one weight.
        - each: priorities[]
          when: self.?argument.requestedToCapacityRatioArguments.hasValue()
          uniqueBy: "0"
          message: Only one priority can have requestedToCapacityRatioArguments.
          fix: Join the two.
        - each: predicates[].argument.labelsPresence
          when: self.?presence.orValue(false)
          require: "!sets.intersects(self.?labels.orValue([]), variables.absentLabels)"
          at: labels
          message: One of these labels is also required to be absent.
          fix: Keep it in one of the two predicates.

    - name: policy-verbose-logging
      reason: From -v=2 on, this scheduler exits while it logs any Policy, even its default one.
      action: audit
      each: *policy
      kubernetes: "1.22"
      require: "!self.matches('kind\\\\W+Policy\\\\b')"
      message: A scheduler of Kubernetes 1.22 cannot start with a Policy and -v=2.
      fix: Run it with a lower -v, or write a KubeSchedulerConfiguration.
