apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: metadata-standards }
spec:
  objects:
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web, namespace: shop, labels: &labels { app.kubernetes.io/name: web } }
      spec: { selector: { matchLabels: *labels }, template: { metadata: { labels: *labels } } }
    namespace:
      apiVersion: v1
      kind: Namespace
      metadata: { name: shop, labels: { pod-security.kubernetes.io/enforce: baseline } }
  cases:
    - name: a labelled Deployment
    - name: no labels
      set:
        metadata.labels: null
      expect: [required-labels at metadata.labels]
    - name: a value outside the pattern
      params: { labels: { app.kubernetes.io/name: "^[a-z]+$" } }
      set:
        metadata.labels["app.kubernetes.io/name"]: Web
      expect: ['label-values at metadata.labels["app.kubernetes.io/name"]']
    - name: an owner
      params: { annotations: { owner: "@" } }
      set:
        metadata.annotations.owner: shop@example.com
    - name: no owner
      params: { annotations: { owner: "@" } }
      set:
        metadata.annotations.owner: null
      expect: [required-annotations at metadata.annotations]
    - name: Pods without the label
      set:
        spec.template.metadata.labels: { app: web }
      expect: [pod-labels at spec.template.metadata.labels]
    - name: a version in the selector
      set:
        spec.selector.matchLabels["app.kubernetes.io/version"]: "1.2"
      expect: ['stable-selector at spec.selector.matchLabels["app.kubernetes.io/version"]']
    - name: the default namespace
      set:
        metadata.namespace: null
      expect: [closed-namespace at spec.template.spec]
    - name: a Namespace with a level
      object: namespace
    - name: a Namespace with none
      object: namespace
      set:
        metadata.labels: null
      expect: [pod-security-level at metadata.labels]
