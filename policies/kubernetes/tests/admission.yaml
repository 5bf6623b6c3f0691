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
        mutations: [{ patchType: JSONPatch, jsonPatch: { expression: "[]" } }]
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
