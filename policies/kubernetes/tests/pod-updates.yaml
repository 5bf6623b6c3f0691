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
      expect: [{ rule: pod-update, path: "spec.containers[0].env" }]
    - name: a later deadline
      was:
        spec.activeDeadlineSeconds: 60
      set:
        spec.activeDeadlineSeconds: 90
      expect: [pod-deadline-update]
    - name: a toleration removed
      was:
        spec.tolerations: [{ key: spot, operator: Exists }]
      set:
        spec.tolerations: []
      expect: [pod-toleration-update]
    - name: a node selector added
      was: {}
      set:
        spec.nodeSelector: { disk: ssd }
      expect: [pod-placement-update]
    - name: a node selector added behind a gate
      was:
        spec.schedulingGates: [{ name: quota }]
      set:
        spec.nodeSelector: { disk: ssd }
    - name: an AppArmor annotation added
      was: {}
      set:
        metadata.annotations: { container.apparmor.security.beta.kubernetes.io/web: unconfined }
      expect: [pod-annotation-update, deprecated-profile-annotation]
