apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, labels: { app: web } }
      spec: { containers: [{ name: web, image: web }] }
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: web }] }
    daemons:
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: { name: web }
      spec:
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: web }] }
    node: { apiVersion: v1, kind: Node, metadata: { name: a } }
    autoscaler:
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec: { maxReplicas: 3, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } }
    volume:
      apiVersion: v1
      kind: PersistentVolume
      metadata: { name: a }
      spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, nfs: { server: a, path: /a } }
  cases:
    - name: tolerations, with keys in any case and unknown ones
      set:
        metadata.annotations:
          scheduler.alpha.kubernetes.io/tolerations: >-
            [{"Key": "a", "OPERATOR": "Exists", "note": 1}]
    - name: an empty annotation of tolerations
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: "" }
    - name: null for tolerations
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: "null" }
    - name: tolerations in YAML
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: "[{key: a}]" }
      expect:
        - {
            rule: wrong-type,
            path: 'metadata.annotations["scheduler.alpha.kubernetes.io/tolerations"]',
            message: not JSON,
          }
    - name: a toleration with no key
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: '[{"effect": "NoSchedule"}]' }
      expect: ['toleration at metadata.annotations["scheduler.alpha.kubernetes.io/tolerations"]']
    - name: one toleration in place of a list, in a template
      object: deployment
      set:
        spec.template.metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: '{"key": "a"}' }
      expect:
        - {
            rule: wrong-type,
            path: 'spec.template.metadata.annotations["scheduler.alpha.kubernetes.io/tolerations"]',
            message: Expected a list,
          }
    - name: tolerations on a Deployment itself are not read
      object: deployment
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/tolerations: "none" }
    - name: a mirror Pod with a claim
      set:
        metadata.annotations: { kubernetes.io/config.mirror: "a" }
        spec.nodeName: a
        spec.resourceClaims: [{ name: a, resourceClaimName: a }]
      expect: ['pod-annotations at metadata.annotations["kubernetes.io/config.mirror"]']
    - name: the template of a mirror Pod with a claim
      object: deployment
      set:
        spec.template.metadata.annotations: { kubernetes.io/config.mirror: "a" }
        spec.template.spec.nodeName: a
        spec.template.spec.resourceClaims: [{ name: a, resourceClaimName: a }]
    - name: a taint in both the annotation and the field
      object: node
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/taints: '[{"key": "a", "effect": "NoSchedule"}]' }
        spec.taints: [{ key: a, effect: NoSchedule }]
    - name: a taint with no effect
      object: node
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/taints: '[{"key": "a"}]' }
      expect:
        - {
            rule: node,
            path: 'metadata.annotations["scheduler.alpha.kubernetes.io/taints"]',
            message: effect is required,
          }
    - name: a taint twice
      object: node
      set:
        metadata.annotations:
          scheduler.alpha.kubernetes.io/taints: >-
            [{"key": "a", "effect": "NoSchedule"}, {"key": "a", "effect": "NoSchedule"}]
      expect: ['node at metadata.annotations["scheduler.alpha.kubernetes.io/taints"]']
    - name: a controller to avoid
      object: node
      set:
        metadata.annotations:
          scheduler.alpha.kubernetes.io/preferAvoidPods: >-
            {"preferAvoidPods": [{"podSignature": {"podController": {"controller": true}}}]}
    - name: nothing to avoid
      object: node
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": null}' }
    - name: Pods to avoid, in words
      object: node
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/preferAvoidPods: "all" }
      expect: ['avoided-pods at metadata.annotations["scheduler.alpha.kubernetes.io/preferAvoidPods"]']
    - name: an owner to avoid that is no controller
      object: node
      set:
        metadata.annotations:
          scheduler.alpha.kubernetes.io/preferAvoidPods: >-
            {"preferAvoidPods": [{"podSignature": {"podController": {"controller": false}}}]}
      expect:
        - avoided-controller at metadata.annotations["scheduler.alpha.kubernetes.io/preferAvoidPods"].preferAvoidPods
    - name: Pods to avoid, with no signature
      object: node
      set:
        metadata.annotations: { scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{}]}' }
      expect:
        - avoided-controller at metadata.annotations["scheduler.alpha.kubernetes.io/preferAvoidPods"].preferAvoidPods
    - name: a metric of each type
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/metrics: >-
            [{"type": "Resource", "resource": {"name": "memory", "targetAverageUtilization": 70}},
             {"type": "ContainerResource", "containerResource": {"name": "cpu", "container": "a", "targetAverageValue": 1}},
             {"type": "Pods", "pods": {"metricName": "a", "targetAverageValue": "1k"}},
             {"type": "Object", "object": {"target": {"kind": "Service", "name": "a"}, "metricName": "a", "targetValue": "1"}},
             {"type": "External", "external": {"metricName": "a", "targetAverageValue": "1"}}]
    - name: metrics that are not JSON are passed over
      object: autoscaler
      set:
        metadata.annotations: { autoscaling.alpha.kubernetes.io/metrics: "many" }
    - name: metrics of the wrong type are passed over
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/metrics: >-
            [{"type": "Pods", "pods": {"metricName": 1}}]
    - name: a metric with no source
      object: autoscaler
      set:
        metadata.annotations: { autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods"}]' }
      expect: ['metric at metadata.annotations["autoscaling.alpha.kubernetes.io/metrics"]']
    - name: a metric of Pods with no target
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/metrics: >-
            [{"type": "Pods", "pods": {"metricName": "a"}}]
      expect: ['metric-target at metadata.annotations["autoscaling.alpha.kubernetes.io/metrics"]']
    - name: a metric of an object with only an average
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/metrics: >-
            [{"type": "Object", "object": {"target": {"kind": "A", "name": "a"}, "metricName": "a", "averageValue": 1}}]
      expect: ['metric-target at metadata.annotations["autoscaling.alpha.kubernetes.io/metrics"]']
    - name: a resource with two targets
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/metrics: >-
            [{"type": "Resource", "resource": {"name": "cpu", "targetAverageValue": 1, "targetAverageUtilization": 1}}]
      expect: ['metric at metadata.annotations["autoscaling.alpha.kubernetes.io/metrics"]']
    - name: autoscaling/v2 does not read the annotation
      object: autoscaler
      set:
        apiVersion: autoscaling/v2
        metadata.annotations: { autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods"}]' }
    - name: a behavior as the server writes it
      object: autoscaler
      set:
        metadata.annotations:
          autoscaling.alpha.kubernetes.io/behavior: >-
            {"ScaleUp": null, "ScaleDown": {"StabilizationWindowSeconds": null, "SelectPolicy": "Max", "Tolerance": null,
             "Policies": [{"Type": "Percent", "Value": 100, "PeriodSeconds": 15}]}}
    - name: a behavior gets no default policies
      object: autoscaler
      set:
        metadata.annotations: { autoscaling.alpha.kubernetes.io/behavior: '{"scaleDown": {"selectPolicy": "Min"}}' }
      expect: ['scaling-behavior at metadata.annotations["autoscaling.alpha.kubernetes.io/behavior"]']
    - name: a revision to roll back to
      object: deployment
      set:
        metadata.annotations: { deprecated.deployment.rollback.to: "+2" }
    - name: no revision to roll back to
      object: deployment
      set:
        metadata.annotations: { deprecated.deployment.rollback.to: "" }
    - name: a negative revision
      object: deployment
      set:
        metadata.annotations: { deprecated.deployment.rollback.to: "-1" }
      expect: ['revision-annotation at metadata.annotations["deprecated.deployment.rollback.to"]']
    - name: a revision in words
      object: deployment
      set:
        metadata.annotations: { deprecated.deployment.rollback.to: "last" }
      expect: ['revision-annotation at metadata.annotations["deprecated.deployment.rollback.to"]']
    - name: a negative generation of a template
      object: daemons
      set:
        metadata.annotations: { deprecated.daemonset.template.generation: "-1" }
    - name: an empty generation of a template
      object: daemons
      set:
        metadata.annotations: { deprecated.daemonset.template.generation: "" }
      expect: ['revision-annotation at metadata.annotations["deprecated.daemonset.template.generation"]']
    - name: mount options for NFS
      object: volume
      set:
        metadata.annotations: { volume.beta.kubernetes.io/mount-options: "hard" }
      expect: ['deprecated-storage-setting at metadata.annotations["volume.beta.kubernetes.io/mount-options"]']
    - name: mount options for a CSI driver
      object: volume
      set:
        metadata.annotations: { volume.beta.kubernetes.io/mount-options: "hard" }
        spec.nfs: null
        spec.csi: { driver: a, volumeHandle: a }
      expect:
        - mount-options-annotation at metadata.annotations["volume.beta.kubernetes.io/mount-options"]
        - deprecated-storage-setting at metadata.annotations["volume.beta.kubernetes.io/mount-options"]
