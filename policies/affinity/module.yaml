apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: affinity, version: 1.0.0 }
spec:
  description: Affinity that the server accepts and the scheduler can never satisfy.
  rules:
    - name: no-usable-term
      reason: The Pod stays Pending when no required term can match a node.
      each: NodeSelector
      variables: &terms # A node must also have the labels of nodeSelector.
        labels: "enclosing.PodSpec == null ? {} : enclosing.PodSpec.?nodeSelector.orValue({})"
        readableTerms: >-
          self.?nodeSelectorTerms.orValue([])
            .filter(term, has(term.matchExpressions) || has(term.matchFields))
            .map(term, term.?matchExpressions.orValue([]))
            .filter(term, term.all(requirement, requirement.?values.orValue([]).all(value,
              requirement.operator in ['Gt', 'Lt'] ? value.hasFormat('natural-number') : value.hasFormat('label-value'))))
        hasUsableTerm: >-
          variables.readableTerms.exists(term,
            {'matchLabels': dyn(variables.labels), 'matchExpressions': dyn(term)}.conflictingKeys() == [])
      when: "!variables.hasUsableTerm"
      checks: &faults
        - each: nodeSelectorTerms[]
          require: has(self.matchExpressions) || has(self.matchFields)
          message: An empty term matches no node.
          fix: Remove the term, or give it matchExpressions.
        - each: nodeSelectorTerms[].matchExpressions[].values[]
          when: enclosing.NodeSelectorRequirement.operator in ['Gt', 'Lt']
          require: self.hasFormat('natural-number')
          message: The scheduler cannot compare with ${quote(self)}, so this term matches no node.
          fix: &digits Gt and Lt take one whole number, with no sign, point or unit.
        - each: nodeSelectorTerms[].matchExpressions[].values[]
          when: "!(enclosing.NodeSelectorRequirement.operator in ['Gt', 'Lt'])"
          require: self.hasFormat('label-value')
          message: No label can have the value ${quote(self)}, so this term matches no node.
          fix: &labelValue Use at most 63 letters, digits, dashes, dots and underscores.
        - each: nodeSelectorTerms[].matchExpressions
          require: "{'matchLabels': dyn(variables.labels), 'matchExpressions': dyn(self)}.conflictingKeys() == []"
          message: >-
            No node can meet all that is asked of
            ${quote({'matchLabels': dyn(variables.labels), 'matchExpressions': dyn(self)}.conflictingKeys()[0])}.
          fix: A node must meet nodeSelector and every expression of a term. Put alternatives in separate terms.

    - name: unusable-term
      reason: The Pod runs, but never on the nodes that this term was meant to allow.
      action: warn
      each: NodeSelector
      variables: *terms
      when: variables.hasUsableTerm
      checks: *faults

    - name: unusable-preference
      reason: The scheduler fails on a preference that it cannot read, as soon as it has two nodes to choose from.
      each: PreferredSchedulingTerm.preference.matchExpressions[]
      checks:
        - each: values[]
          when: enclosing.NodeSelectorRequirement.operator in ['Gt', 'Lt']
          require: self.hasFormat('natural-number')
          message: The scheduler cannot compare with ${quote(self)}, and leaves the Pod Pending.
          fix: *digits
        - each: values[]
          when: "!(enclosing.NodeSelectorRequirement.operator in ['Gt', 'Lt'])"
          require: self.hasFormat('label-value')
          message: The scheduler cannot read the value ${quote(self)}, and leaves the Pod Pending.
          fix: *labelValue

    - name: label-selector-operator
      reason: Only node affinity has Gt and Lt. Where the server lets one into a label selector, the Pod never runs.
      each:
        - TopologySpreadConstraint.labelSelector.matchExpressions[]
        - PodAffinityTerm.labelSelector.matchExpressions[]
        - PodAffinityTerm.namespaceSelector.matchExpressions[]
      # Everywhere else the server refuses it.
      when: >-
        enclosing.TopologySpreadConstraint != null && release < 27 || object.kind == 'StatefulSet' && release < 34 ||
        object.apiVersion.contains('.')
      require: self.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']
      at: operator
      message: A label selector cannot use ${quote(self.operator)}, so no Pod would run.
      fix: Use In, NotIn, Exists or DoesNotExist.

    - name: impossible-pod-affinity
      reason: The Pod stays Pending when it must run beside Pods that cannot exist.
      each: PodAffinity.requiredDuringSchedulingIgnoredDuringExecution[].labelSelector
      require: self.conflictingKeys() == []
      message: No Pod can meet all that is asked of ${quote(self.conflictingKeys()[0])}.
      fix: A Pod must meet every part of a selector. List alternatives under one In.

    - name: impossible-preference
      reason: A preference that nothing can meet has no effect.
      action: warn
      each:
        - PreferredSchedulingTerm.preference
        - WeightedPodAffinityTerm.podAffinityTerm.labelSelector
        - PodAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[].labelSelector
        - TopologySpreadConstraint.labelSelector
      require: self.conflictingKeys() == []
      message: Nothing can meet all that is asked of ${quote(self.conflictingKeys()[0])}, so this has no effect.
      fix: List alternatives under one In.
