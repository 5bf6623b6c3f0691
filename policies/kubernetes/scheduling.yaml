apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: node-selector
      reason: No node can have another kind of label.
      each: [PodSpec.nodeSelector, Scheduling.nodeSelector]
      fields:
        .: { keyFormat: qualified-name }
        "[]": { format: label-value }

    - name: node-affinity
      reason: The scheduler matches these terms against the labels and the name of each node.
      each: NodeSelectorTerm
      checks:
        - each: matchExpressions[]
          fields:
            key: { required: true, format: qualified-name }
            operator: { required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt] }
        - each: matchExpressions[]
          when: self.operator in ['Gt', 'Lt']
          fields:
            values: { required: true, maxSize: 1 }
        - each: matchExpressions[].values[]
          kubernetes: ">=1.33"
          when: enclosing.PreferredSchedulingTerm == null && self != oldSelf
          fields:
            .: { format: label-value }
        - each: matchFields[]
          fields:
            key: { required: true, enum: [metadata.name] }
            operator: { required: true, enum: [In, NotIn] }
            values: { maxSize: 1 }
            values[]: { format: dns-subdomain }

    - name: node-selector-terms
      reason: With no term, no node could match.
      each: NodeSelector
      fields:
        nodeSelectorTerms: { required: true }

    - name: preferred-node-value
      reason: The scheduler fails on a preference that it cannot read.
      action: warn
      each: PreferredSchedulingTerm
      kubernetes: ">=1.33"
      fields:
        preference.matchExpressions[].values[]: { format: label-value }

    - name: affinity-weight
      reason: The scheduler adds up the weights of the terms that a node meets.
      each: [PreferredSchedulingTerm, WeightedPodAffinityTerm]
      fields:
        weight: { required: true, min: 1, max: 100 }

    - name: pod-affinity
      reason: The topology key is the label by which nodes count as one place.
      each: PodAffinityTerm
      checks:
        - fields:
            topologyKey: { required: true, format: qualified-name }
            namespaces[]: { format: dns-label }
            mismatchLabelKeys[]: { format: qualified-name }
        - each: mismatchLabelKeys[]
          require: has(enclosing.PodAffinityTerm.labelSelector) && !(self in enclosing.PodAffinityTerm.?matchLabelKeys.orValue([]))
          message: mismatchLabelKeys needs a labelSelector, and no key of matchLabelKeys.
          fix: Add a labelSelector, and list each key once.

    - name: match-label-keys
      reason: The Pod's own values for these keys are added to the selector.
      each: [PodAffinityTerm, TopologySpreadConstraint]
      when: has(self.matchLabelKeys)
      variables:
        keys: >-
          self.?labelSelector.?matchLabels.orValue({}).map(name, name) +
          self.?labelSelector.?matchExpressions.orValue([]).map(requirement, requirement.key)
        # The server adds a key to the selector of a new Pod that has the label, and then looks for keys that it has twice.
        isMerged: enclosing.PodAffinityTerm != null || release >= 34
        added: "variables.isPod && oldObject == null ? object.metadata.?labels.orValue({}) : {}"
      checks:
        - fields:
            labelSelector: { required: true }
            matchLabelKeys[]: { format: qualified-name }
        - each: matchLabelKeys[]
          variables:
            timesInSelector: variables.keys.filter(name, name == self).size()
            countsItself: "!variables.isMerged || self in variables.added"
          require: variables.timesInSelector == 0 || variables.timesInSelector == 1 && !variables.countsItself
          message: ${quote(self)} is also in the labelSelector.
          fix: Keep it in one of the two.
        - each: matchLabelKeys[]
          when: variables.isMerged && self in variables.added
          uniqueBy: self
          message: ${quote(self)} is listed twice, and would be added to the labelSelector twice.
          fix: Remove one of the two.

    - name: topology-spread
      reason: The scheduler counts Pods for each value of the topology key.
      each: PodSpec.topologySpreadConstraints
      checks:
        - fields:
            .: { unique: [topologyKey, whenUnsatisfiable] }
            "[].maxSkew": { required: true, min: 1 }
            "[].topologyKey": { required: true }
            "[].whenUnsatisfiable": { required: true, enum: [DoNotSchedule, ScheduleAnyway] }
            "[].minDomains": { min: 1 }
            "[].nodeAffinityPolicy, [].nodeTaintsPolicy": { enum: [Honor, Ignore] }
        - each: "[].minDomains"
          require: enclosing.TopologySpreadConstraint.whenUnsatisfiable != 'ScheduleAnyway'
          message: minDomains has no meaning with ScheduleAnyway.
          fix: Remove it, or use DoNotSchedule.

    - name: no-label-selector
      reason: A missing selector matches no Pod, while an empty one matches all.
      action: warn
      each: [PodAffinityTerm, TopologySpreadConstraint]
      require: has(self.labelSelector)
      at: labelSelector
      message: Without a labelSelector this matches no Pod.
      fix: Add a labelSelector.

    - name: toleration
      reason: A toleration is compared with the key, the value and the effect of a taint.
      each: Toleration
      checks:
        - fields:
            key: { format: qualified-name }
            operator: { enum: [Equal, Exists] }
            value: { format: label-value }
            effect: { enum: [NoSchedule, PreferNoSchedule, NoExecute] }
        - require: has(self.key) || self.?operator.orValue('') == 'Exists'
          at: operator
          message: A toleration without a key matches every taint, which needs the operator Exists.
          fix: Add a key, or set operator to Exists.
        - require: "!has(self.value) || self.?operator.orValue('') != 'Exists'"
          at: value
          message: Exists takes no value.
          fix: Remove value, or use Equal.
        - require: "!has(self.tolerationSeconds) || self.?effect.orValue('') == 'NoExecute'"
          at: effect
          message: tolerationSeconds goes only with the effect NoExecute.
          fix: Set effect to NoExecute, or remove tolerationSeconds.

    - name: scheduling-gates
      reason: A Pod gets a node only when its gates are gone.
      each: PodSpec.schedulingGates
      checks:
        - fields:
            .: { unique: name }
            "[].name": { required: true, format: qualified-name }
        - require: "!variables.isPod || !has(enclosing.PodSpec.nodeName)"
          message: A Pod with scheduling gates cannot have a nodeName.
          fix: Remove one of the two.

    - name: deprecated-node-label
      reason: New nodes may lack the old label.
      action: warn
      each:
        - PodSpec.nodeSelector[]
        - Scheduling.nodeSelector[]
        - NodeSelectorTerm.matchExpressions[].key
        - TopologySpreadConstraint.topologyKey
        - TopologySelectorLabelRequirement.key
        - CSIStorageCapacity.nodeTopology.matchLabels[]
        - CSIStorageCapacity.nodeTopology.matchExpressions[].key
      variables:
        label: "key in ['key', 'topologyKey'] ? self : key"
      checks:
        - require: "!(variables.label in variables.renamedNodeLabels)"
          fix: Use ${variables.renamedNodeLabels[variables.label]}.
        - require: "!(variables.label in ['app.kubernetes.io/created-by', 'scheduler.alpha.kubernetes.io/preferAvoidPods'])"
          fix: Use a label of your own.
      message: The node label ${variables.label} is deprecated.

    - name: priority-class
      reason: The highest priorities are kept for the cluster's own Pods.
      each: PriorityClass
      checks:
        - fields:
            value: { immutable: true }
            preemptionPolicy: { enum: [PreemptLowerPriority, Never], immutable: true }
        - when: "!self.metadata.?name.orValue('').startsWith('system-')"
          fields:
            value: { max: 1000000000 }
        - when: self.metadata.?name.orValue('').startsWith('system-')
          variables:
            builtInValues: "{'system-cluster-critical': 2000000000, 'system-node-critical': 2000001000}"
          require: variables.builtInValues[?self.metadata.name] == optional.of(self.value) && !has(self.globalDefault)
          at: metadata.name
          message: Names that start with system- are reserved for the two built-in classes.
          fix: Choose another name.

    - name: runtime-class
      reason: The handler names a section in the configuration of the container runtime.
      each: RuntimeClass
      checks:
        - fields:
            handler: { required: true, format: dns-label, immutable: true }
        - each: scheduling.tolerations[]
          uniqueBy: "[self.?key, self.?operator, self.?value, self.?effect]"
          message: The toleration is listed twice.
          fix: Remove one of the two.
