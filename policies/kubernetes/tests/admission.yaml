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
      expect: ["webhook at webhooks[0].name"]
    - name: unknown side effects
      set:
        webhooks[0].sideEffects: Unknown
      expect: ["webhook at webhooks[0].sideEffects"]
    - name: always again
      set:
        webhooks[0].reinvocationPolicy: Always
      expect: ["reinvocation-policy at webhooks[0].reinvocationPolicy"]
    - name: plain HTTP
      set:
        webhooks[0].clientConfig: { url: "http://127.0.0.1:1" }
      expect: ["webhook-client at webhooks[0].clientConfig.url"]
    - name: capitals in a path
      set:
        webhooks[0].clientConfig.service.path: /validatePods
      expect: ["webhook-client at webhooks[0].clientConfig.service.path"]
    - name: no known review version
      set:
        webhooks[0].admissionReviewVersions: [v2]
      expect: ["review-versions at webhooks[0].admissionReviewVersions"]
    - name: a wildcard among operations
      set:
        webhooks[0].rules[0].operations: ["*", CREATE]
      expect: ["admission-rule at webhooks[0].rules[0].operations"]
    - name: a wildcard before a resource
      set:
        webhooks[0].rules[0].resources: ["*", gadgets]
      expect: ["admission-rule at webhooks[0].rules[0].resources"]
    - name: a wildcard after a resource
      set:
        webhooks[0].rules[0].resources: [gadgets, "*"]
    - name: a condition with a space in its name
      set:
        webhooks[0].matchConditions[0].name: not me
      expect: ["match-conditions at webhooks[0].matchConditions[0].name"]
    - name: a condition that does not parse
      set:
        webhooks[0].matchConditions[0].expression: "request.name =="
      expect: ["expression at webhooks[0].matchConditions[0].expression"]
    - name: nothing to match
      object: policy
      set:
        spec.matchConstraints: null
      expect: [admission-policy at spec.matchConstraints]
    - name: parameters that are not declared
      object: policy
      set:
        spec.paramKind: null
      expect: ["expression at spec.variables[0].expression"]
    - name: a message of two lines
      object: policy
      set:
        spec.validations[0].message: "a\nb"
      expect: ["validating-policy at spec.validations[0].message"]
    - name: a patch of the other type
      object: mutation
      kubernetes: "1.36"
      set:
        spec.mutations[0].patchType: ApplyConfiguration
      expect: ["mutating-policy at spec.mutations[0].patchType"]
    - name: an unknown match policy
      object: policy
      set:
        spec.matchConstraints.matchPolicy: Loose
      expect: [match-resources at spec.matchConstraints.matchPolicy]
    - name: no action for missing parameters
      object: binding
      set:
        spec.paramRef.parameterNotFoundAction: null
      expect: [policy-binding at spec.paramRef.parameterNotFoundAction]
    - name: Deny and Warn
      object: binding
      set:
        spec.validationActions: [Deny, Warn]
      expect: [validation-actions at spec.validationActions]
    - name: a variable named by a reserved word
      object: policy
      set:
        spec.variables: [{ name: namespace, expression: "1" }]
        spec.validations: [{ expression: "true" }]
      expect: ["admission-policy at spec.variables[0].name"]
    - name: a validation whose type is not known
      object: policy
      set:
        spec.validations: [{ expression: object.spec.paused }]
      expect: [{ rule: expression, path: "spec.validations[0].expression", message: Compare it with true }]
    - name: a field of a Namespace that the server does not declare
      object: policy
      set:
        spec.validations: [{ expression: namespaceObject.metadata.uid != '' }]
      expect: ["expression at spec.validations[0].expression"]
    - name: a mutation of deletions
      object: mutation
      kubernetes: "1.36"
      set:
        spec.matchConstraints.resourceRules[0].operations: [CREATE, DELETE]
      expect: ["mutated-operation at spec.matchConstraints.resourceRules[0].operations[1]"]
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
      expect: ["mutated-operation at spec.matchResources.resourceRules[0].operations[0]"]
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
    - name: a webhook with no side effects class, and unknown policies
      set:
        webhooks[0].sideEffects: null
        webhooks[0].failurePolicy: Retry
        webhooks[0].matchPolicy: Loose
        webhooks[0].timeoutSeconds: 0
        webhooks[0].admissionReviewVersions: [v1, v1, V2]
        webhooks[0].clientConfig.service: { port: 0 }
      expect:
        - webhook at webhooks[0].sideEffects
        - review-versions at webhooks[0].admissionReviewVersions[1]
        - review-versions at webhooks[0].admissionReviewVersions[2]
        - webhook-client at webhooks[0].clientConfig.service.name
        - webhook-client at webhooks[0].clientConfig.service.namespace
        - webhook-client at webhooks[0].clientConfig.service.port
        - webhook at webhooks[0].failurePolicy
        - webhook at webhooks[0].matchPolicy
        - webhook at webhooks[0].timeoutSeconds
    - name: a webhook that waits too long, on a port that is too high
      set:
        webhooks[0].timeoutSeconds: 31
        webhooks[0].clientConfig.service.port: 65536
      expect:
        - webhook-client at webhooks[0].clientConfig.service.port
        - webhook at webhooks[0].timeoutSeconds
    - name: two webhooks of one name, the second with no address
      set:
        webhooks[1]: { name: check.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {} }
      expect:
        - webhook-client at webhooks[1].clientConfig
        - webhook at webhooks[1].name
    - name: rules that are empty or misspelt
      set:
        webhooks[0].rules:
          - {}
          - { operations: [PATCH], apiGroups: [""], apiVersions: [""], resources: [""], scope: Global }
      expect:
        - admission-rule at webhooks[0].rules[0].operations
        - admission-rule at webhooks[0].rules[0].apiGroups
        - admission-rule at webhooks[0].rules[0].apiVersions
        - admission-rule at webhooks[0].rules[0].resources
        - admission-rule at webhooks[0].rules[1].apiVersions[0]
        - admission-rule at webhooks[0].rules[1].operations[0]
        - admission-rule at webhooks[0].rules[1].resources[0]
        - admission-rule at webhooks[0].rules[1].scope
    - name: match conditions with no name, and with one name
      set:
        webhooks[0].matchConditions:
          - { expression: "true" }
          - { name: a, expression: "true" }
          - { name: a, expression: "true" }
      expect:
        - match-conditions at webhooks[0].matchConditions[0].name
        - match-conditions at webhooks[0].matchConditions[2].name
    - name: 65 match conditions
      set:
        webhooks[0].matchConditions: [{ name: c$i, expression: "true" }]
      repeat:
        webhooks[0].matchConditions: 65
      expect: ["match-conditions at webhooks[0].matchConditions"]
    - name: a policy with malformed parts
      object: policy
      set:
        spec.failurePolicy: Retry
        spec.paramKind: { apiVersion: a/b/c, kind: a b }
        spec.matchConstraints: {}
        spec.validations[0].reason: Wrong
        spec.auditAnnotations[0].key: a b
      expect:
        - validating-policy at spec.auditAnnotations[0].key
        - admission-policy at spec.failurePolicy
        - admission-policy at spec.matchConstraints.resourceRules
        - admission-policy at spec.paramKind.apiVersion
        - admission-policy at spec.paramKind.kind
        - validating-policy at spec.validations[0].reason
    - name: variables with no name, and with a dash
      object: policy
      set:
        spec.variables[1]: { expression: "1" }
        spec.variables[2]: { name: a-b, expression: "1" }
      expect:
        - admission-policy at spec.variables[1].name
        - admission-policy at spec.variables[2].name
    - name: a policy that reports nothing
      object: policy
      set:
        spec.validations: null
        spec.auditAnnotations: null
      expect: [validating-policy at spec]
    - name: 21 audit annotations
      object: policy
      set:
        spec.auditAnnotations[0].key: k$i
      repeat:
        spec.auditAnnotations: 21
      expect: [validating-policy at spec.auditAnnotations]
    - name: two audit annotations with one key
      object: policy
      repeat:
        spec.auditAnnotations: 2
      expect: ["validating-policy at spec.auditAnnotations[1].key"]
    - name: an audit expression above 5 KiB
      object: policy
      set:
        spec.auditAnnotations[0].valueExpression: "'a' //"
      repeat:
        spec.auditAnnotations[0].valueExpression: 854
      expect: ["validating-policy at spec.auditAnnotations[0].valueExpression"]
    - name: resource names that repeat, or have a slash
      object: policy
      set:
        spec.matchConstraints.resourceRules[0].resourceNames: [a, a, b/c]
        spec.matchConstraints.excludeResourceRules:
          - { operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods], resourceNames: [a, a, b/c] }
      expect:
        - match-resources at spec.matchConstraints.excludeResourceRules[0].resourceNames[1]
        - match-resources at spec.matchConstraints.excludeResourceRules[0].resourceNames[2]
        - match-resources at spec.matchConstraints.resourceRules[0].resourceNames[1]
        - match-resources at spec.matchConstraints.resourceRules[0].resourceNames[2]
    - name: a mutating policy with no mutations
      kubernetes: "1.36"
      object: mutation
      set:
        spec.reinvocationPolicy: null
        spec.mutations: null
      expect: [reinvocation-policy at spec.reinvocationPolicy, mutating-policy at spec.mutations]
    - name: mutations that are empty or of an unknown type
      kubernetes: "1.36"
      object: mutation
      set:
        spec.mutations: [{}, { patchType: Merge, applyConfiguration: {} }, { patchType: JSONPatch, jsonPatch: {} }]
      expect:
        - mutating-policy at spec.mutations[0]
        - mutating-policy at spec.mutations[0].patchType
        - mutating-policy at spec.mutations[1].applyConfiguration.expression
        - mutating-policy at spec.mutations[1].patchType
        - mutating-policy at spec.mutations[2].jsonPatch.expression
    - name: an empty binding
      object: binding
      set:
        spec: { paramRef: { parameterNotFoundAction: Deny } }
      expect:
        - policy-binding at spec.policyName
        - validation-actions at spec.validationActions
        - policy-binding at spec.paramRef
    - name: a binding with malformed parts
      object: binding
      set:
        spec.policyName: a b
        spec.paramRef: { name: a/b, parameterNotFoundAction: Skip }
        spec.validationActions: [Deny, Deny, Block]
      expect:
        - policy-binding at spec.paramRef.name
        - policy-binding at spec.paramRef.parameterNotFoundAction
        - policy-binding at spec.policyName
        - validation-actions at spec.validationActions[1]
        - validation-actions at spec.validationActions[2]
