apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    webhook:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: { name: check }
      webhooks:
        - name: check.example.com
          sideEffects: None
          admissionReviewVersions: [v1]
          clientConfig: { service: { namespace: policy, name: check, path: /v1/admit } }
          rules: [{ operations: [CREATE], apiGroups: [example.org], apiVersions: ["*"], resources: [gadgets] }]
          matchConditions: [{ name: never, expression: "request.name == '-'" }]
    policy:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: { name: replicas }
      spec:
        paramKind: { apiVersion: v1, kind: ConfigMap }
        matchConstraints:
          resourceRules: [{ operations: [CREATE], apiGroups: [example.org], apiVersions: [v1], resources: [gadgets] }]
        variables: [{ name: most, expression: int(params.data.most) }]
        validations: [{ expression: object.spec.replicas <= variables.most, message: Too many. }]
        auditAnnotations: [{ key: replicas, valueExpression: string(object.spec.replicas) }]
    binding:
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicyBinding
      metadata: { name: replicas }
      spec: { policyName: replicas, validationActions: [Deny], paramRef: { name: a, parameterNotFoundAction: Deny } }
    mutation:
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingAdmissionPolicy
      metadata: { name: label }
      spec:
        reinvocationPolicy: Never
        matchConstraints:
          resourceRules: [{ operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
        mutations: [{ patchType: JSONPatch, jsonPatch: { expression: "[JSONPatch{op: 'remove', path: '/a'}]" } }]
  cases:
    - name: a webhook
    - name: a validating webhook
      set:
        kind: ValidatingWebhookConfiguration
        webhooks[0].clientConfig: { url: "https://127.0.0.1:1/admit" }
    - name: a policy
      object: policy
    - name: a binding
      object: binding
    - name: a mutation
      object: mutation
      kubernetes: "1.36"
    - name: a short name
      set:
        webhooks[0].name: check
      expect: [webhook]
    - name: unknown side effects
      set:
        webhooks[0].sideEffects: Unknown
      expect: [webhook]
    - name: always again
      set:
        webhooks[0].reinvocationPolicy: Always
      expect: [reinvocation-policy]
    - name: plain HTTP
      set:
        webhooks[0].clientConfig: { url: "http://127.0.0.1:1" }
      expect: [webhook-client]
    - name: capitals in a path
      set:
        webhooks[0].clientConfig.service.path: /validatePods
      expect: [webhook-client]
    - name: no known review version
      set:
        webhooks[0].admissionReviewVersions: [v2]
      expect: [review-versions]
    - name: a wildcard among operations
      set:
        webhooks[0].rules[0].operations: ["*", CREATE]
      expect: [admission-rule]
    - name: a wildcard before a resource
      set:
        webhooks[0].rules[0].resources: ["*", gadgets]
      expect: [admission-rule]
    - name: a wildcard after a resource
      set:
        webhooks[0].rules[0].resources: [gadgets, "*"]
    - name: a condition with a space in its name
      set:
        webhooks[0].matchConditions[0].name: not me
      expect: [match-conditions]
    - name: a condition that does not parse
      set:
        webhooks[0].matchConditions[0].expression: "request.name =="
      expect: [expression]
    - name: nothing to match
      object: policy
      set:
        spec.matchConstraints: null
      expect: [admission-policy]
    - name: parameters that are not declared
      object: policy
      set:
        spec.paramKind: null
      expect: [{ rule: expression, path: "spec.variables[0].expression" }]
    - name: a message of two lines
      object: policy
      set:
        spec.validations[0].message: "a\nb"
      expect: [validating-policy]
    - name: a patch of the other type
      object: mutation
      kubernetes: "1.36"
      set:
        spec.mutations[0].patchType: ApplyConfiguration
      expect: [mutating-policy]
    - name: an unknown match policy
      object: policy
      set:
        spec.matchConstraints.matchPolicy: Loose
      expect: [match-resources]
    - name: no action for missing parameters
      object: binding
      set:
        spec.paramRef.parameterNotFoundAction: null
      expect: [policy-binding]
    - name: Deny and Warn
      object: binding
      set:
        spec.validationActions: [Deny, Warn]
      expect: [validation-actions]
    - name: a variable named by a reserved word
      object: policy
      set:
        spec.variables: [{ name: namespace, expression: "1" }]
        spec.validations: [{ expression: "true" }]
      expect: [{ rule: admission-policy, path: "spec.variables[0].name" }]
    - name: a validation whose type is not known
      object: policy
      set:
        spec.validations: [{ expression: object.spec.paused }]
      expect: [{ rule: expression, path: "spec.validations[0].expression", message: Compare it with true }]
    - name: a field of a Namespace that the server does not declare
      object: policy
      set:
        spec.validations: [{ expression: namespaceObject.metadata.uid != '' }]
      expect: [{ rule: expression, path: "spec.validations[0].expression" }]
    - name: a mutation of deletions
      object: mutation
      kubernetes: "1.36"
      set:
        spec.matchConstraints.resourceRules[0].operations: [CREATE, DELETE]
      expect: [{ rule: mutated-operation, path: "spec.matchConstraints.resourceRules[0].operations[1]" }]
    - name: a mutation that is bound to deletions
      kubernetes: "1.36"
      object:
        apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingAdmissionPolicyBinding
        metadata: { name: label }
        spec:
          policyName: label
          matchResources:
            resourceRules: [{ operations: [DELETE], apiGroups: [""], apiVersions: [v1], resources: [pods] }]
      expect: [{ rule: mutated-operation, path: "spec.matchResources.resourceRules[0].operations[0]" }]
    - name: an apply configuration
      object: mutation
      kubernetes: "1.36"
      set:
        spec.mutations:
          - patchType: ApplyConfiguration
            applyConfiguration: { expression: "Object{spec: Object.spec{?priority: object.?spec.?priority}}" }
    - name: a patch that is not in a list
      object: mutation
      kubernetes: "1.36"
      set:
        spec.mutations[0].jsonPatch.expression: "JSONPatch{op: 'remove', path: jsonpatch.escapeKey('a/b')}"
      expect: [{ rule: expression, path: "spec.mutations[0].jsonPatch.expression", message: list(JSONPatch) }]
