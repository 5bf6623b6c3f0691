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
      require: >-
        oldSelf.?tolerations.orValue([]).all(old, self.?tolerations.orValue([]).exists(new,
          [new.?key, new.?operator, new.?value, new.?effect] == [old.?key, old.?operator, old.?value, old.?effect]))
      at: tolerations
      message: A toleration of a Pod cannot be removed, and only its tolerationSeconds can change.
      fix: Keep the old tolerations, and add new ones beside them.

    - name: pod-placement-update
      reason: Only while a gate holds a Pod back can the choice of its node be narrowed.
      each: Pod.spec
      operations: [UPDATE]
      variables:
        gates: oldSelf.?schedulingGates.orValue([])
        terms: self.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
        oldTerms: oldSelf.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
      checks:
        - each: schedulingGates[]
          require: self in variables.gates
          message: A scheduling gate cannot be added to a Pod that exists.
          fix: Create the Pod with the gate.
        - when: variables.gates.size() == 0
          fields:
            nodeSelector: { immutable: true }
            affinity: { immutableExcept: [podAffinity, podAntiAffinity] }
        - when: variables.gates.size() > 0
          require: oldSelf.?nodeSelector.orValue({}).all(name, value, self.?nodeSelector[?name] == optional.of(value))
          at: nodeSelector
        - when: variables.gates.size() > 0 && variables.oldTerms.size() > 0
          require: variables.terms.size() == variables.oldTerms.size()
          at: affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
        - each: affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[]
          when: variables.gates.size() > 0 && variables.terms.size() == variables.oldTerms.size()
          require: >-
            (dyn(oldSelf).size() > 0 || dyn(self).size() == 0) &&
            dyn(oldSelf).all(field, kept, kept.all(at, requirement, dyn(self)[?field][?at] == optional.of(requirement)))
      message: This can only be added to, and only while the Pod has a scheduling gate.
      fix: Keep the old value, or delete the Pod and create it again.

    - name: pod-annotation-update
      reason: The kubelet reads these annotations when it starts the Pod.
      each: Pod.metadata
      operations: [UPDATE]
      require: >-
        [self, oldSelf].map(metadata, metadata.?annotations.orValue({}).transformMap(name, value,
          name.startsWith('container.apparmor.security.beta.kubernetes.io/') || name == 'kubernetes.io/config.mirror', value)
        ).distinct().size() == 1
      at: annotations
      message: The AppArmor and mirror annotations of a Pod cannot change.
      fix: Keep the old annotations, or delete the Pod and create it again.
