apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: node-maintenance }
spec:
  objects:
    maintenance:
      apiVersion: nodemaintenance.medik8s.io/v1beta1
      kind: NodeMaintenance
      metadata: { name: disk-swap }
      spec: { nodeName: worker-1 }
    other:
      apiVersion: kubevirt.io/v1alpha1
      kind: NodeMaintenance
      metadata: { name: firmware }
      spec: { nodeName: worker-2 }
    worker: { apiVersion: v1, kind: Node, metadata: { name: worker-1 } }
    busy: { apiVersion: v1, kind: Node, metadata: { name: worker-2 } }
    control:
      { apiVersion: v1, kind: Node, metadata: { name: control-1, labels: { node-role.kubernetes.io/master: "" } } }
    spentBudget: &budget
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: { name: guard, namespace: openshift-etcd }
      spec: { selector: { matchLabels: { app: guard } } }
      status: { disruptionsAllowed: 0 }
    openBudget: { <<: *budget, status: { disruptionsAllowed: 1 } }
    secondBudget: { <<: *budget, metadata: { name: second, namespace: openshift-etcd } }
    foreignBudget: { <<: *budget, metadata: { name: guard, namespace: shop } }
    readyGuard: &guard
      apiVersion: v1
      kind: Pod
      metadata: { name: guard-1, namespace: openshift-etcd, labels: { app: guard } }
      spec: { nodeName: control-1 }
      status: { conditions: [{ type: Ready, status: "True" }] }
    downGuard: { <<: *guard, status: { conditions: [{ type: Ready, status: "False" }] } }
  cases:
    - name: a free node
      facts: [worker, other]
    - name: a mistyped node
      facts: [worker, other]
      set:
        spec.nodeName: wroker-1
      expect: [{ rule: node-exists, path: spec.nodeName, message: 'Did you mean "worker-1"?' }]
    - name: a mistyped node in the second API group
      facts: [worker, other]
      set:
        apiVersion: nodemaintenance.kubevirt.io/v1beta1
        spec.nodeName: db
      expect: [node-exists at spec.nodeName]
    - name: no facts
      skipped: [node-exists, not-in-maintenance, etcd-quorum]
    - name: a Node among the manifests is no fact
      with: [busy]
      facts: [worker]
      skipped: [not-in-maintenance]
      set:
        spec.nodeName: worker-2
      expect: [node-exists at spec.nodeName]
    - name: a node that is in maintenance
      facts: [busy, other]
      set:
        spec.nodeName: worker-2
      expect: [{ rule: not-in-maintenance, path: spec.nodeName, message: firmware }]
    - name: its own copy among the facts
      facts: [worker, maintenance]
    - name: a control plane node outside OpenShift
      facts: [control, other, foreignBudget]
      set:
        spec.nodeName: control-1
    - name: a control plane node that etcd can spare
      facts: [control, other, openBudget]
      set:
        spec.nodeName: control-1
    - name: a control plane node that etcd needs
      facts: [control, other, spentBudget, readyGuard]
      set:
        spec.nodeName: control-1
      expect: [etcd-quorum at spec.nodeName]
    - name: a control plane node that is already down
      facts: [control, other, spentBudget, downGuard]
      set:
        spec.nodeName: control-1
    - name: two budgets
      facts: [control, other, openBudget, secondBudget]
      set:
        spec.nodeName: control-1
      expect: [{ rule: etcd-quorum, path: spec.nodeName, message: 2 disruption budgets }]
    - name: no budget
      facts: [control, other, foreignBudget, readyGuard]
      set:
        spec.nodeName: control-1
      expect: [etcd-quorum at spec.nodeName]
    - name: an update needs no facts
      was: {}
      set:
        spec.reason: More disks
    - name: another node on update
      was: {}
      set:
        spec.nodeName: worker-2
      expect: [node-name-fixed at spec.nodeName]
