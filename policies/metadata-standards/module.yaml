apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: metadata-standards, version: 1.0.0 }
spec:
  description: Objects say whose they are, and live where they should.
  params:
    kinds:
      description: The kinds that need the labels and the annotations.
      type: array
      items: { type: string }
      default: [Deployment, StatefulSet, DaemonSet, CronJob, Service, Ingress]
    labels:
      description: Each required label, with a pattern for its value. An empty pattern allows any.
      type: object
      additionalProperties: { type: string }
      default: { app.kubernetes.io/name: "" }
    annotations:
      description: The same for annotations.
      type: object
      additionalProperties: { type: string }
      default: {}
    closedNamespaces:
      description: Namespaces in which no workload may run.
      type: array
      items: { type: string }
      default: [default, kube-public, kube-node-lease]
  rules:
    - name: required-labels
      reason: Cost reports, alerts and dashboards find an object by its labels.
      each: Object.metadata
      when: object.kind in params.kinds
      variables:
        missing: params.labels.filter(name, !self.?labels[?name].hasValue()).sort()
      require: variables.missing == []
      at: labels
      message: The ${object.kind} lacks the label ${variables.missing.join(' and ')}.
      fix: Add it to metadata.labels.

    - name: label-values
      reason: A label that is spelt in three ways is three groups in every report.
      each: Object.metadata.labels[]
      when: key in params.labels
      require: self.matches(params.labels[key])
      message: ${quote(self)} is not an allowed value of ${key}.
      fix: Make it match ${params.labels[key]}

    - name: required-annotations
      reason: Whoever is paged needs to know whom to ask.
      each: Object.metadata
      when: object.kind in params.kinds
      variables:
        given: self.?annotations.orValue({})
        wrong: params.annotations.filter(name, !(name in variables.given && variables.given[name].matches(params.annotations[name]))).sort()
      require: variables.wrong == []
      at: annotations
      message: The annotation ${variables.wrong.join(' and ')} is missing, or has a value that is not allowed.
      fix: Set it in metadata.annotations.

    - name: pod-labels
      reason: Logs and metrics carry the labels of the Pod, not those of its workload.
      action: warn
      each: PodTemplateSpec.metadata
      when: object.kind in params.kinds
      variables:
        missing: params.labels.filter(name, object.metadata.?labels[?name].hasValue() && !self.?labels[?name].hasValue()).sort()
      require: variables.missing == []
      at: labels
      message: The Pods lack the label ${variables.missing.join(' and ')}.
      fix: Add it to the labels of the template.

    - name: stable-selector
      reason: A selector cannot change, so one that holds a version makes the next upgrade fail.
      action: warn
      each:
        [
          "DeploymentSpec.selector.matchLabels[]",
          "StatefulSetSpec.selector.matchLabels[]",
          "DaemonSetSpec.selector.matchLabels[]",
        ]
      require: "!(key in ['app.kubernetes.io/version', 'helm.sh/chart', 'chart'])"
      message: ${key} changes with each release.
      fix: Keep it in the labels of the template only.

    - name: closed-namespace
      reason: Quotas, network policies and roles go by namespace, and these belong to no team.
      each: PodSpec
      require: "!(object.metadata.?namespace.orValue('') in params.closedNamespaces)"
      message: Workloads cannot run in the namespace ${object.metadata.namespace}.
      fix: Set metadata.namespace.

    - name: pod-security-level
      reason: A Namespace without the label lets privileged Pods in.
      action: warn
      each: Namespace.metadata
      require: self.?labels[?'pod-security.kubernetes.io/enforce'].hasValue()
      at: labels
      message: The Namespace enforces no Pod Security level.
      fix: "Add the label pod-security.kubernetes.io/enforce: baseline."
