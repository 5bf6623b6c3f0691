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
      expect: [name]
    - name: a generated name
      set:
        metadata.name: null
        metadata.generateName: settings-
      expect: [apply-needs-name]
    - name: a Namespace
      object: namespace
    - name: a Namespace with a dot
      object: namespace
      set:
        metadata.name: a.b
      expect: [short-name]
    - name: a role may have colons and capitals
      object: role
    - name: but no slash
      object: role
      set:
        metadata.name: a/b
      expect: [free-name]
    - name: a Pod with a dot
      object: pod
      set:
        metadata.name: a.b
      expect: [name-with-dots]
    - name: a namespace that cannot exist
      set:
        metadata.namespace: My_Shop
      expect: [namespace]
    - name: a negative generation
      set:
        metadata.generation: -1
      expect: [generation]
    - name: a label with a space
      set:
        metadata.labels: { team: web shop }
      expect: [{ rule: labels, path: metadata.labels.team }]
    - name: a label key with two slashes
      set:
        metadata.labels: { a/b/c: x }
      expect: [labels]
    - name: an annotation key with a space
      set:
        metadata.annotations: { "a b": x }
      expect: [annotations]
    - name: an owner with no uid
      set:
        metadata.ownerReferences: [{ apiVersion: v1, kind: Pod, name: a }]
      expect: [owners]
    - name: two controllers
      set:
        metadata.ownerReferences:
          [
            { apiVersion: v1, kind: Pod, name: a, uid: a, controller: true },
            { apiVersion: v1, kind: Pod, name: b, uid: b, controller: true },
          ]
      expect: [owners]
    - name: one owner twice
      set:
        metadata.ownerReferences:
          [{ apiVersion: v1, kind: Pod, name: a, uid: a }, { apiVersion: v1, kind: Pod, name: a, uid: a }]
      expect: [repeated-owner]
    - name: a finalizer with no domain
      set:
        metadata.finalizers: [cleanup]
      expect: [finalizers]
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
      expect: [template-metadata]
    - name: a selector
      object: budget
      set:
        spec.selector: { matchLabels: { app: web }, matchExpressions: [{ key: tier, operator: In, values: [a] }] }
    - name: a selector value with a space
      object: budget
      set:
        spec.selector.matchLabels: { app: a b }
      expect: [label-selector]
    - name: Gt in a label selector
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: cores, operator: Gt, values: ["4"] }]
      expect: [{ rule: selector-operator, message: '"Gt" is not a label selector operator.' }]
    - name: In with no values
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: app, operator: In }]
      expect: [selector-values]
    - name: Exists with values
      object: budget
      set:
        spec.selector.matchExpressions: [{ key: app, operator: Exists, values: [a] }]
      expect: [selector-values]
