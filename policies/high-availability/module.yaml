apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: high-availability, version: 1.0.0 }
spec:
  description: Workloads stay up through a rollout and the loss of a node, and let nodes be drained.
  params:
    minReplicas: { description: The fewest replicas of a workload that runs., type: integer, minimum: 1, default: 2 }
  facts:
    budgets: { kind: PodDisruptionBudget, includeRequest: true }
    autoscalers: { kind: HorizontalPodAutoscaler, includeRequest: true }
    workloads: { kind: [apps/Deployment, apps/StatefulSet], includeRequest: true }
  variables:
    here: object.metadata.?namespace.orValue('')
    isAutoscaled: >-
      facts.autoscalers.within(variables.here).isKnown() &&
      facts.autoscalers.within(variables.here).where('spec.scaleTargetRef.name', object.metadata.name)
        .exists(autoscaler, autoscaler.spec.scaleTargetRef.kind == object.kind)
  rules:
    - name: replicas
      reason: A single Pod is down for every drain and every crash.
      each: &workloads [DeploymentSpec, StatefulSetSpec]
      require: self.replicas == 0 || self.replicas >= params.minReplicas || variables.isAutoscaled
      at: replicas
      message: The ${object.kind} has fewer than ${params.minReplicas} replicas.
      fix: Raise replicas, or add a HorizontalPodAutoscaler.

    - name: autoscaler-floor
      reason: At night an autoscaler goes down to its minimum, and the workload is then as fragile as that.
      each: HorizontalPodAutoscaler.spec
      require: self.minReplicas >= params.minReplicas
      at: minReplicas
      message: The autoscaler can go below ${params.minReplicas} replicas.
      fix: Raise minReplicas.

    - name: spread
      reason: The scheduler may put all the replicas on one node.
      action: warn
      each: *workloads
      when: self.replicas > 1
      require: has(self.template.spec.topologySpreadConstraints) || self.template.spec.?affinity.podAntiAffinity.hasValue()
      at: template.spec.topologySpreadConstraints
      message: Nothing keeps the replicas apart.
      fix: Add a topology spread constraint over kubernetes.io/hostname.

    - name: rolling-update
      reason: The workload is down from the moment that the last old Pod stops until a new one is ready.
      action: warn
      each: DeploymentSpec
      when: self.replicas > 1
      variables:
        unavailable: self.strategy.?rollingUpdate.maxUnavailable.orValue('100%')
      require: "type(variables.unavailable) == int ? variables.unavailable < self.replicas : variables.unavailable != '100%'"
      at: strategy
      message: A rollout can stop all the Pods at once.
      fix: Use RollingUpdate, with a maxUnavailable below the number of replicas.

    - name: disruption-budget
      reason: Without a budget, draining several nodes can evict all the replicas at once.
      action: warn
      each: *workloads
      when: self.replicas > 1
      require: facts.budgets.within(variables.here).selecting(self.template.metadata.?labels.orValue({})).size() > 0
      at: selector
      message: No PodDisruptionBudget selects these Pods.
      fix: "Add one with maxUnavailable: 1."

    - name: one-budget
      reason: The server refuses to evict a Pod that two budgets select.
      each: *workloads
      when: facts.budgets.within(variables.here).isKnown()
      variables:
        budgets: facts.budgets.within(variables.here).selecting(self.template.metadata.?labels.orValue({}))
      require: variables.budgets.size() < 2
      at: template.metadata.labels
      message: ${variables.budgets.map(budget, budget.metadata.name).join(' and ')} both select these Pods.
      fix: Narrow their selectors.

    - name: drainable
      reason: A budget that allows no disruption blocks every drain, and so every upgrade.
      each: PodDisruptionBudgetSpec
      variables:
        selected: >-
          facts.workloads.within(variables.here).list()
            .filter(workload, self.selector.selects(workload.spec.template.metadata.?labels.orValue({})))
        replicas: variables.selected.map(workload, workload.spec.replicas).sum()
        # A workload that leaves its replicas to an autoscaler has one by default.
        mayBeAutoscaled: variables.replicas <= 1 && facts.autoscalers.within(variables.here).isKnown()
      checks:
        - each: maxUnavailable
          require: "!string(self).matches('^0+%?$')"
        - each: minAvailable
          require: self != '100%'
        - when: >-
            type(self.?minAvailable.orValue('')) == int && has(self.selector) &&
            facts.workloads.within(variables.here).isKnown()
          require: variables.mayBeAutoscaled || variables.replicas == 0 || self.minAvailable < variables.replicas
          at: minAvailable
      message: This budget lets no Pod be evicted.
      fix: "Use maxUnavailable: 1."

    - name: evict-unhealthy
      reason: By default a budget also protects Pods that crash, so one broken workload blocks a drain.
      action: warn
      each: PodDisruptionBudgetSpec
      kubernetes: ">=1.27"
      require: has(self.unhealthyPodEvictionPolicy)
      at: unhealthyPodEvictionPolicy
      message: Pods that are not ready can block a drain.
      fix: "Set unhealthyPodEvictionPolicy: AlwaysAllow."

    - name: bare-pod
      reason: Nothing brings back a Pod that has no controller.
      action: warn
      each: Pod
      when: self.spec.restartPolicy == 'Always'
      require: has(self.metadata.ownerReferences)
      at: kind
      message: This Pod is gone for good when its node is.
      fix: Run it from a Deployment.

    - name: pinned-node
      reason: A Pod with a nodeName cannot move when that node fails or is replaced.
      action: warn
      each: PodTemplateSpec.spec
      require: "!has(self.nodeName)"
      at: nodeName
      message: Every Pod is tied to ${quote(self.nodeName)}.
      fix: Use a nodeSelector.

    - name: graceful-stop
      reason: Without a grace period a Pod is killed in the middle of its requests, and a StatefulSet can run two of one.
      each: PodTemplateSpec.spec
      require: self.terminationGracePeriodSeconds > 0
      at: terminationGracePeriodSeconds
      message: The Pods get no time to stop.
      fix: Remove terminationGracePeriodSeconds.
