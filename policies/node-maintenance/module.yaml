apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: node-maintenance, version: 1.0.0 }
spec:
  description: A NodeMaintenance drains a node that exists, once, and leaves etcd its quorum.
  facts:
    nodes: { kind: core/Node }
    maintenances:
      kind: &kinds
        - kubevirt.io/NodeMaintenance
        - nodemaintenance.kubevirt.io/NodeMaintenance
        - nodemaintenance.medik8s.io/NodeMaintenance
    etcdBudgets: { kind: PodDisruptionBudget, namespace: openshift-etcd }
    etcdPods: { kind: Pod, namespace: openshift-etcd }
  variables:
    nodeName: string(object.?spec.nodeName.orValue(''))
  rules:
    - name: node-exists
      reason: Maintenance of a node that does not exist is accepted and does nothing.
      each: *kinds
      operations: [CREATE]
      require: facts.nodes.get(variables.nodeName).hasValue()
      at: spec.nodeName
      message: There is no Node ${quote(variables.nodeName)}.${facts.nodes.suggest(variables.nodeName)}
      fix: Use a name that kubectl get nodes lists.

    - name: not-in-maintenance
      reason: Deleting either of two maintenances puts the node back to work while the other still needs it drained.
      each: *kinds
      operations: [CREATE]
      variables:
        others: facts.maintenances.where('spec.nodeName', variables.nodeName)
      require: variables.others.size() == 0
      at: spec.nodeName
      message: ${quote(variables.nodeName)} is already in maintenance, by ${quote(variables.others[0].metadata.name)}.
      fix: Wait until that one is deleted.

    - name: etcd-quorum
      reason: On OpenShift, draining one control plane node too many stops etcd, and with it the cluster.
      each: *kinds
      operations: [CREATE]
      variables:
        labels: facts.nodes.get(variables.nodeName).?metadata.labels.orValue({})
        budgets: facts.etcdBudgets.list()
        guards: facts.etcdPods.where('spec.nodeName', variables.nodeName)
        selector: variables.budgets[0].?spec.selector.orValue({})
        guarded: variables.guards.filter(pod, variables.selector.selects(pod.metadata.?labels.orValue({})))
        conditions: variables.guarded.map(pod, pod.?status.conditions.orValue([])).flatten()
        # Only OpenShift has this namespace.
        isOpenShift: variables.budgets.size() > 0 || facts.etcdPods.isKnown() && facts.etcdPods.list().size() > 0
      when: >-
        ('node-role.kubernetes.io/control-plane' in variables.labels || 'node-role.kubernetes.io/master' in variables.labels)
        && variables.isOpenShift
      checks:
        - require: variables.budgets.size() == 1
          at: spec.nodeName
          message: openshift-etcd has ${variables.budgets.size()} disruption budgets, so etcd's quorum cannot be told.
          fix: Wait until the etcd operator has exactly one.
        - when: variables.budgets.size() == 1 && variables.budgets[0].?status.disruptionsAllowed.orValue(0) < 1
          # A node whose guard is already down takes no member with it.
          require: variables.conditions.all(condition, condition.type != 'Ready' || condition.status == 'False')
          at: spec.nodeName
          message: Draining ${quote(variables.nodeName)} would cost etcd its quorum.
          fix: Bring the other control plane nodes back first.

    - name: node-name-fixed
      reason: The operator would leave the first node cordoned.
      each: *kinds
      operations: [UPDATE]
      require: variables.nodeName == string(oldSelf.?spec.nodeName.orValue(''))
      at: spec.nodeName
      message: nodeName cannot change.
      fix: Delete this NodeMaintenance, and create one for the other node.
