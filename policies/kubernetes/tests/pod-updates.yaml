apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: a new image, deadline and toleration
      was:
        spec.activeDeadlineSeconds: 60
      set:
        spec.containers[0].image: nginx:1.28
        spec.activeDeadlineSeconds: 30
        spec.tolerations: [{ key: spot, operator: Exists }]
    - name: a new variable
      was: {}
      set:
        spec.containers[0].env: [{ name: A, value: a }]
      expect: ["pod-update at spec.containers[0].env"]
    - name: a later deadline
      was:
        spec.activeDeadlineSeconds: 60
      set:
        spec.activeDeadlineSeconds: 90
      expect: [pod-deadline-update at spec.activeDeadlineSeconds]
    - name: a toleration removed
      was:
        spec.tolerations: [{ key: spot, operator: Exists }]
      set:
        spec.tolerations: []
      expect: [pod-toleration-update at spec.tolerations]
    - name: a node selector added
      was: {}
      set:
        spec.nodeSelector: { disk: ssd }
      expect: [pod-placement-update at spec.nodeSelector]
    - name: a node selector added behind a gate
      was:
        spec.schedulingGates: [{ name: quota }]
      set:
        spec.nodeSelector: { disk: ssd }
    - name: an AppArmor annotation added
      was: {}
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect:
        - pod-annotation-update at metadata.annotations
        - deprecated-profile-annotation at spec.containers[0]
    - name: a gate for a Pod that exists
      was: {}
      set:
        spec.schedulingGates: [{ name: quota }]
      expect: ["pod-placement-update at spec.schedulingGates[0]"]
    - name: node affinity for a Pod with no gate
      was: {}
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          - { matchExpressions: [{ key: zone, operator: Exists }] }
      expect: [pod-placement-update at spec.affinity.nodeAffinity]
    - name: another node selector for a gated Pod
      was:
        spec.schedulingGates: [{ name: quota }]
        spec.nodeSelector.zone: a
      set:
        spec.nodeSelector.zone: b
      expect: [pod-placement-update at spec.nodeSelector]
    - name: a second term for a gated Pod
      was:
        spec.schedulingGates: [{ name: quota }]
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          - { matchExpressions: [{ key: zone, operator: Exists }] }
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[1]:
          matchExpressions: [{ key: rack, operator: Exists }]
      expect:
        - pod-placement-update at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
    - name: another requirement for a gated Pod
      was:
        spec.schedulingGates: [{ name: quota }]
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          - { matchExpressions: [{ key: zone, operator: Exists }] }
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[0].key: rack
      expect:
        - pod-placement-update at spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0]
    - name: one more requirement for a gated Pod
      was:
        spec.schedulingGates: [{ name: quota }]
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms:
          - { matchExpressions: [{ key: zone, operator: Exists }] }
      set:
        spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms[0].matchExpressions[1]:
          key: rack
          operator: Exists
