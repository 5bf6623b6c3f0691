apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: scaling-and-eviction }
spec:
  rules:
    - name: budget-allows-none
      reason: >-
        A budget that needs every replica blocks each drain, and so each upgrade of the nodes. The controller rounds a
        percentage up (getExpectedPodCount in pkg/controller/disruption), so 75% of three Pods is all three.
      action: warn
      each: PodDisruptionBudgetSpec
      # Keeping a Job's Pods until they finish holds a drain up, and does not block it.
      when: has(self.selector) && !(variables.guarded.size() > 0 && variables.guarded.all(pod, pod.kind in ['Job', 'CronJob']))
      checks:
        - each: maxUnavailable
          require: "!string(self).matches('^0+%?$')"
          message: This budget lets no Pod be evicted.
        - each: minAvailable
          require: self != '100%'
          message: This budget lets no Pod be evicted.
        - each: minAvailable
          when: string(self).matches('^\\d+$|^\\d\\d?%$') && variables.isCounted && variables.most > 0
          require: variables.neededAtMost < variables.most
          message: >-
            This budget needs ${variables.neededAtMost} of at most ${variables.most} Pods of
            ${variables.guarded[0].kind} ${quote(variables.guarded[0].metadata.name)}, so none can ever be evicted.
      fix: "Use maxUnavailable: 1, or run more replicas."

    - name: budget-at-fewest
      reason: >-
        The budget counts the replicas of the moment (getExpectedPodCount in pkg/controller/disruption), so it blocks each
        drain while the autoscaler rests at its minimum.
      action: warn
      needs: autoscalers
      each: PodDisruptionBudgetSpec.minAvailable
      when: >-
        string(self).matches('^\\d+$|^\\d\\d?%$') && variables.isCounted &&
        variables.fewest > 0 && variables.neededAtMost < variables.most
      require: variables.neededAtFewest < variables.fewest
      message: The autoscaler goes down to ${variables.fewest}, and this budget then lets no Pod be evicted.
      fix: "Use maxUnavailable: 1, or raise the autoscaler's minimum."

    - name: budget-needs-replicas
      reason: >-
        For maxUnavailable or a percentage the controller asks each owner for its scale, and allows no eviction if one has
        none (getExpectedScale in pkg/controller/disruption). Reported in kubernetes/kubernetes#106309.
      action: warn
      needs: pods
      each: [PodDisruptionBudgetSpec.maxUnavailable, PodDisruptionBudgetSpec.minAvailable]
      when: (key == 'maxUnavailable' || type(self) == string) && !string(self).matches('^0+%?$|^100%$')
      variables:
        unscaled: variables.guarded.filter(pod, pod.kind in ['DaemonSet', 'Job', 'CronJob'])
      require: variables.unscaled.size() == 0
      message: >-
        This selects the Pods of ${variables.unscaled[0].kind} ${quote(variables.unscaled[0].metadata.name)}, which has no
        replicas to count from. While they exist, no Pod of the budget can be evicted.
      fix: Keep those Pods out of the selector, or give minAvailable as a number.

    - name: one-budget
      reason: kube-apiserver 1.34 refuses to evict a Pod that two budgets select, whatever they allow.
      action: warn
      needs: pods
      yieldsTo: high-availability/one-budget
      each: PodDisruptionBudgetSpec
      variables:
        budgets: facts.budgets.within(variables.here)
        shared: variables.guarded.filter(pod, variables.budgets.selecting(pod.metadata.?labels.orValue({})).size() > 0)
        other: variables.budgets.selecting(variables.shared[0].metadata.?labels.orValue({}))[0]
      require: variables.shared.size() == 0
      at: selector
      message: >-
        PodDisruptionBudget ${quote(variables.other.metadata.name)} also selects the Pods of ${variables.shared[0].kind}
        ${quote(variables.shared[0].metadata.name)}, so none of them can be evicted.
      fix: Remove one of the two, or narrow their selectors.
