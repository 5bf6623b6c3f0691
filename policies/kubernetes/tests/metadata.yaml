apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    configMap: { apiVersion: v1, kind: ConfigMap, metadata: { name: app.settings } }
    namespace: { apiVersion: v1, kind: Namespace, metadata: { name: shop } }
    role: { apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: { name: "system:Viewer" } }
    budget: { apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: { name: web }, spec: { minAvailable: 1 } }
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: full metadata
      set:
        metadata.labels: { app.kubernetes.io/name: web, empty: "" }
        metadata.annotations: { Example.com/Note: any text }
        metadata.finalizers: [example.com/cleanup]
        metadata.generation: 3
        metadata.ownerReferences: [{ apiVersion: apps/v1, kind: Deployment, name: web, uid: a, controller: true }]
    - name: a name with capitals
      set:
        metadata.name: Settings
      expect: [{ rule: name, path: metadata.name, message: '"Settings" is not a DNS name.' }]
    - name: no name
      set:
        metadata.name: null
      expect: [name at metadata.name]
    - name: a generated name
      set:
        metadata.name: null
        metadata.generateName: settings-
      expect: [apply-needs-name at metadata.generateName]
    - name: a Namespace
      object: namespace
    - name: a Namespace with a dot
      object: namespace
      set:
        metadata.name: a.b
      expect: [short-name at metadata.name]
    - name: a role may have colons and capitals
      object: role
    - name: but no slash
      object: role
      set:
        metadata.name: a/b
      expect: [free-name at metadata.name]
    - name: a Pod with a dot
      object: pod
      set:
        metadata.name: a.b
      expect: [name-with-dots at metadata.name]
    - name: a namespace that cannot exist
      set:
        metadata.namespace: My_Shop
      expect: [namespace at metadata.namespace]
    - name: a negative generation
      set:
        metadata.generation: -1
      expect: [generation at metadata.generation]
    - name: a label with a space
      set:
        metadata.labels: { team: web shop }
      expect: [labels at metadata.labels.team]
    - name: a label key with two slashes
      set:
        metadata.labels: { a/b/c: x }
      expect: ['labels at metadata.labels["a/b/c"]']
    - name: an annotation key with a space
      set:
        metadata.annotations: { "a b": x }
      expect: ['annotations at metadata.annotations["a b"]']
    - name: an owner with no uid
      set:
        metadata.ownerReferences: [{ apiVersion: v1, kind: Pod, name: a }]
      expect: ["owners at metadata.ownerReferences[0].uid"]
    - name: two controllers
      set:
        metadata.ownerReferences:
          [
            { apiVersion: v1, kind: Pod, name: a, uid: a, controller: true },
            { apiVersion: v1, kind: Pod, name: b, uid: b, controller: true },
          ]
      expect: ["owners at metadata.ownerReferences[1].controller"]
    - name: one owner twice
      set:
        metadata.ownerReferences:
          [{ apiVersion: v1, kind: Pod, name: a, uid: a }, { apiVersion: v1, kind: Pod, name: a, uid: a }]
      expect: ["repeated-owner at metadata.ownerReferences[1]"]
    - name: a finalizer with no domain
      set:
        metadata.finalizers: [cleanup]
      expect: ["finalizers at metadata.finalizers[0]"]
    - name: a claim template with a name
      object: pod
      set:
        spec.volumes:
          [
            {
              name: data,
              ephemeral:
                {
                  volumeClaimTemplate:
                    {
                      metadata: { name: data },
                      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } },
                    },
                },
            },
          ]
      expect: ["template-metadata at spec.volumes[0].ephemeral.volumeClaimTemplate.metadata.name"]
    - name: a selector
      object: budget
      set:
        spec.selector: { matchLabels: { app: web }, matchExpressions: [{ key: tier, operator: In, values: [a] }] }
    - name: a selector value with a space
      object: budget
      set:
        spec.selector.matchLabels: { app: a b }
      expect: [label-selector at spec.selector.matchLabels.app]
    - name: Gt in a label selector
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }]
      expect:
        - {
            rule: selector-operator,
            path: "spec.selector.matchExpressions[0].operator",
            message: '"Gt" is not a label selector operator.',
          }
    - name: In with no values
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: app, operator: In }]
      expect: ["selector-values at spec.selector.matchExpressions[0].values"]
    - name: Exists with values
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: app, operator: Exists, values: [a] }]
      expect: ["selector-values at spec.selector.matchExpressions[0].values"]
    - name: a prefix with a space
      set:
        metadata.generateName: a b
      expect: [name at metadata.generateName]
    - name: a Namespace with no name
      object: namespace
      set:
        metadata.name: null
      expect: [short-name at metadata.name]
    - name: a prefix of a Namespace with a dot
      object: namespace
      set:
        metadata.generateName: a.b-
      expect: [short-name at metadata.generateName]
    - name: a role with no name
      object: role
      set:
        metadata.name: null
      expect: [free-name at metadata.name]
    - name: a prefix of a role with a slash
      object: role
      set:
        metadata.generateName: a/b
      expect: [free-name at metadata.generateName]
    - name: annotations above 256 KiB
      set:
        metadata.annotations.a: a
      repeat:
        metadata.annotations.a: 262144
      expect: [apply-too-large at ., annotations at metadata.annotations]
    - name: owners with missing parts, and an Event
      set:
        metadata.ownerReferences[0]: { uid: a }
        metadata.ownerReferences[1]: { apiVersion: a/b/c, kind: Widget, name: a, uid: b }
        metadata.ownerReferences[2]: { apiVersion: v1, kind: Event, name: a, uid: c }
      expect:
        - owners at metadata.ownerReferences[0].apiVersion
        - owners at metadata.ownerReferences[0].kind
        - owners at metadata.ownerReferences[0].name
        - owners at metadata.ownerReferences[1].apiVersion
        - owners at metadata.ownerReferences[2]
    - name: finalizers that are malformed or opposed
      set:
        metadata.finalizers: [example.com/a b, orphan, foregroundDeletion]
      expect:
        - finalizers at metadata.finalizers
        - finalizers at metadata.finalizers[0]
    - name: a selector with malformed keys and values
      object: budget
      set:
        spec.selector.matchLabels: { a b: c }
        spec.selector.matchExpressions: [{ operator: Exists }, { key: a b, operator: In, values: [a b] }]
      expect:
        - label-selector at spec.selector.matchExpressions[0].key
        - label-selector at spec.selector.matchExpressions[1].key
        - label-selector at spec.selector.matchExpressions[1].values[0]
        - label-selector at spec.selector.matchLabels["a b"]
