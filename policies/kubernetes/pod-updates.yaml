apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: pod-update
      reason: The kubelet has already set the Pod up from its spec.
      each: Pod.spec
      operations: [UPDATE]
      fields:
        .:
          immutableExcept:
            [
              "containers[].image",
              "initContainers[].image",
              activeDeadlineSeconds,
              tolerations,
              schedulingGates,
              nodeSelector,
              affinity.nodeAffinity,
            ]
      fix: Keep the old value, or delete the Pod and create it again. A Deployment does that for you.

    - name: pod-deadline-update
      reason: A deadline can only come nearer.
      each: Pod.spec
      operations: [UPDATE]
      when: has(oldSelf.activeDeadlineSeconds)
      require: has(self.activeDeadlineSeconds) && self.activeDeadlineSeconds <= oldSelf.activeDeadlineSeconds
      at: activeDeadlineSeconds
      message: activeDeadlineSeconds cannot be raised or removed.
      fix: Keep it at ${oldSelf.activeDeadlineSeconds} or below.

    - name: pod-toleration-update
      reason: The Pod was placed on the strength of its tolerations.
      each: Pod.spec
      operations: [UPDATE]
      variables:
        # Every field but tolerationSeconds.
        kept: self.?tolerations.orValue([]).map(each, [each.?key, each.?operator, each.?value, each.?effect])
        old: oldSelf.?tolerations.orValue([]).map(each, [each.?key, each.?operator, each.?value, each.?effect])
      require: variables.old.all(toleration, toleration in variables.kept)
      at: tolerations
      message: A toleration of a Pod cannot be removed, and only its tolerationSeconds can change.
      fix: Keep the old tolerations, and add new ones beside them.

    - name: pod-placement-update
      reason: Only while a gate holds a Pod back can the choice of its node be narrowed.
      each: Pod.spec
      operations: [UPDATE]
      variables:
        oldGates: oldSelf.?schedulingGates.orValue([])
        isGated: variables.oldGates.size() > 0
        terms: self.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
        oldTerms: oldSelf.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      checks:
        - each: schedulingGates[]
          require: self in variables.oldGates
          message: A scheduling gate cannot be added to a Pod that exists.
          fix: Create the Pod with the gate.
        - when: "!variables.isGated"
          fields:
            nodeSelector: { immutable: true }
            affinity: { immutableExcept: [podAffinity, podAntiAffinity] }
        - when: variables.isGated
          require: oldSelf.?nodeSelector.orValue({}).all(name, value, self.?nodeSelector[?name] == optional.of(value))
          at: nodeSelector
        - when: variables.isGated && variables.oldTerms.size() > 0
          require: variables.terms.size() == variables.oldTerms.size()
          at: affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
        - each: affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[]
          when: variables.isGated && variables.terms.size() == variables.oldTerms.size()
          variables:
            # An empty term matches no node, so anything added to it widens the choice.
            fillsEmptyTerm: dyn(oldSelf).size() == 0 && dyn(self).size() > 0
            keepsExpressions: oldSelf.?matchExpressions.orValue([]).all(at, old, self.?matchExpressions[?at] == optional.of(old))
            keepsFields: oldSelf.?matchFields.orValue([]).all(at, old, self.?matchFields[?at] == optional.of(old))
          require: variables.keepsExpressions && variables.keepsFields && !variables.fillsEmptyTerm
      message: This can only be added to, and only while the Pod has a scheduling gate.
      fix: Keep the old value, or delete the Pod and create it again.

    - name: pod-annotation-update
      reason: The kubelet reads these annotations when it starts the Pod.
      each: Pod.metadata
      operations: [UPDATE]
      variables:
        annotations: self.?annotations.orValue({})
        oldAnnotations: oldSelf.?annotations.orValue({})
        fixed: >-
          (variables.annotations.map(name, name) + variables.oldAnnotations.map(name, name)).filter(name,
            name.startsWith('container.apparmor.security.beta.kubernetes.io/') || name == 'kubernetes.io/config.mirror')
      require: variables.fixed.all(name, variables.annotations[?name] == variables.oldAnnotations[?name])
      at: annotations
      message: The AppArmor and mirror annotations of a Pod cannot change.
      fix: Keep the old annotations, or delete the Pod and create it again.
