apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: workload-selector
      reason: A controller that did not select its own Pods would make more without end.
      each: [DeploymentSpec, ReplicaSetSpec, DaemonSetSpec, StatefulSetSpec]
      checks:
        - require: self.?selector.?matchLabels.hasValue() || self.?selector.?matchExpressions.hasValue()
          at: selector
          message: A ${object.kind} needs a selector that is not empty.
          fix: Copy the labels of the template to selector.matchLabels.
          mend: { set: { selector.matchLabels: "${self.template.metadata.labels}" } }
        - when: has(self.selector)
          require: self.selector.selects(self.template.metadata.?labels.orValue({}))
          at: template.metadata.labels
          message: The selector does not match the labels of the template.
          fix: Give the template every label that the selector asks for.
        - fields:
            selector: { immutable: true }

    - name: replication-controller
      reason: A controller that did not select its own Pods would make more without end.
      each: ReplicationControllerSpec
      checks:
        - fields:
            selector, template: { required: true }
        - when: has(self.selector) && has(self.template)
          require: self.selector.all(name, value, self.template.metadata.?labels[?name] == optional.of(value))
          at: template.metadata.labels
          message: The selector does not match the labels of the template.
          fix: Give the template every label that the selector asks for.

    - name: long-running-template
      reason: These controllers replace every Pod that ends.
      each:
        - DeploymentSpec.template.spec
        - ReplicaSetSpec.template.spec
        - DaemonSetSpec.template.spec
        - StatefulSetSpec.template.spec
        - ReplicationControllerSpec.template.spec
      checks:
        - require: "!(self.restartPolicy in ['OnFailure', 'Never'])"
          at: restartPolicy
          message: The Pods of a ${object.kind} must always restart.
          fix: Remove restartPolicy, or use a Job.
        - require: "!has(self.activeDeadlineSeconds)"
          at: activeDeadlineSeconds
          message: The Pods of a ${object.kind} cannot have a deadline.
          fix: Remove activeDeadlineSeconds, or use a Job.

    - name: replicas
      reason: Counts and times cannot be negative.
      each: [DeploymentSpec, ReplicaSetSpec, StatefulSetSpec, ReplicationControllerSpec]
      fields:
        replicas, minReadySeconds: { min: 0 }

    - name: deployment
      reason: A rollout must be able to succeed before its deadline.
      each: DeploymentSpec
      checks:
        - fields:
            revisionHistoryLimit: { min: 0 }
            strategy.type: { enum: [RollingUpdate, Recreate] }
        - require: self.progressDeadlineSeconds > self.?minReadySeconds.orValue(0)
          at: progressDeadlineSeconds
          message: progressDeadlineSeconds, ${self.progressDeadlineSeconds}, must be more than minReadySeconds.
          fix: Raise it above ${self.?minReadySeconds.orValue(0)}.

    - name: revision-annotation
      reason: The server reads these annotations as fields that older API versions had.
      each: [Deployment, DaemonSet]
      checks:
        - each: metadata.annotations["deprecated.deployment.rollback.to"]
          when: object.kind == 'Deployment' && self != ''
          require: self.hasFormat('integer') && int(self) >= 0
          message: ${quote(self)} is not the number of a revision.
          fix: Remove the annotation, and use kubectl rollout undo.
        - when: object.kind == 'DaemonSet'
          fields:
            metadata.annotations["deprecated.daemonset.template.generation"]: { format: integer }
          fix: Remove the annotation, which the server sets.

    - name: unused-rolling-update
      reason: Only a rolling update has these settings.
      each: [DeploymentStrategy, StatefulSetUpdateStrategy]
      require: "!has(self.rollingUpdate) || !(self.type in ['Recreate', 'OnDelete'])"
      at: rollingUpdate
      message: >-
        The strategy ${self.type} cannot have rollingUpdate${oldSelf == null ? '' : ', which the live object may hold
        as a default'}.
      fix: "Remove rollingUpdate. To switch a live object, patch it once with rollingUpdate: null."

    - name: pod-count
      reason: These are a number of Pods, or a share of them.
      each:
        - RollingUpdateDeployment.maxSurge
        - RollingUpdateDeployment.maxUnavailable
        - RollingUpdateDaemonSet.maxSurge
        - RollingUpdateDaemonSet.maxUnavailable
        - PodDisruptionBudgetSpec.minAvailable
        - PodDisruptionBudgetSpec.maxUnavailable
      # The server does not read the rollingUpdate of a DaemonSet that has another strategy.
      when: enclosing.DaemonSetUpdateStrategy == null || enclosing.DaemonSetUpdateStrategy.type == 'RollingUpdate'
      checks:
        - fields:
            .: { min: 0, format: percent }
        - when: type(self) == string && self.hasFormat('percent') && !(key == 'maxSurge' && object.kind == 'Deployment')
          require: self.matches('^0*(100|[0-9]{1,2})%$')
          message: ${key} cannot be more than 100%.
          fix: Lower it.

    - name: deployment-progress
      reason: A rollout needs room to replace a Pod.
      each: RollingUpdateDeployment
      require: "![self.?maxSurge, self.?maxUnavailable].all(count, string(count.orValue(0)).matches('^0+%?$'))"
      at: maxUnavailable
      message: maxSurge and maxUnavailable cannot both be zero.
      fix: Raise one of them.

    - name: daemon-set
      reason: On each node, the new Pod starts either before or after the old one stops.
      each: DaemonSetSpec
      checks:
        - fields:
            minReadySeconds, revisionHistoryLimit: { min: 0 }
            updateStrategy.type: { enum: [RollingUpdate, OnDelete] }
        - each: updateStrategy.rollingUpdate
          when: enclosing.DaemonSetUpdateStrategy.type == 'RollingUpdate'
          require: "[self.maxSurge, self.maxUnavailable].exists_one(count, string(count).matches('^0+%?$'))"
          message: Exactly one of maxSurge and maxUnavailable must be zero, and maxUnavailable is 1 by default.
          fix: Set one of them to 0, and the other to more.

    - name: stateful-set
      reason: The controller knows these policies, and numbers Pods from zero up.
      each: StatefulSetSpec
      checks:
        - fields:
            podManagementPolicy: { enum: [OrderedReady, Parallel] }
            updateStrategy.type: { enum: [RollingUpdate, OnDelete] }
            updateStrategy.rollingUpdate.partition, ordinals.start: { min: 0 }
            persistentVolumeClaimRetentionPolicy.whenDeleted: { enum: [Retain, Delete] }
            persistentVolumeClaimRetentionPolicy.whenScaled: { enum: [Retain, Delete] }
            serviceName: { format: dns-label }
            volumeClaimTemplates[].metadata.name: { required: true, format: dns-label }

    - name: stateful-set-update
      reason: The names of the Pods and their claims follow from these fields.
      each: StatefulSetSpec
      operations: [UPDATE]
      checks:
        - fields:
            serviceName, podManagementPolicy, volumeClaimTemplates: { immutable: true }
        - kubernetes: <1.33
          fields:
            revisionHistoryLimit: { immutable: true }
      fix: Keep the old value, or delete the StatefulSet with --cascade=orphan and create it again.

    - name: negative-history
      reason: The controller then keeps every revision.
      action: warn
      each: StatefulSetSpec
      fields:
        revisionHistoryLimit: { min: 0 }

    - name: controller-revision
      reason: A revision is a snapshot.
      each: ControllerRevision
      checks:
        - fields:
            data: { required: true, immutable: true }
            revision: { min: 0 }
        - each: data
          kubernetes: ">=1.32"
          require: type(self) == map
          message: data must be a mapping.
          fix: Write the snapshot as a mapping.

    - name: disruption-budget
      reason: A budget counts either the Pods that stay or those that go.
      each: PodDisruptionBudgetSpec
      fields:
        .: { atMostOne: [minAvailable, maxUnavailable] }
        unhealthyPodEvictionPolicy: { enum: [IfHealthyBudget, AlwaysAllow] }
