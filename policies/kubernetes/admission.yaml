apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: webhook
      reason: The server calls a webhook while a request waits, and for dry runs too.
      each: [ValidatingWebhookConfiguration.webhooks, MutatingWebhookConfiguration.webhooks]
      checks:
        - fields:
            .: { unique: name }
        - each: "[]"
          fields:
            sideEffects: { required: true, enum: [None, NoneOnDryRun] }
            failurePolicy: { enum: [Fail, Ignore] }
            matchPolicy: { enum: [Equivalent, Exact] }
            timeoutSeconds: { min: 1, max: 30 }
        - each: "[].name"
          require: self.hasFormat('dns-subdomain') && self.split('.').size() >= 3
          message: ${quote(self)} is not a DNS name of three labels or more.
          fix: Write a name such as check.example.com.

    - name: reinvocation-policy
      reason: A mutation runs once, or again when a later one has changed the object.
      each: [MutatingWebhook, MutatingAdmissionPolicySpec]
      fields:
        reinvocationPolicy: { required: true, enum: [Never, IfNeeded] }

    - name: webhook-client
      reason: The server calls one address, over TLS.
      each: [admissionregistration.k8s.io/WebhookClientConfig, apiextensions.k8s.io/WebhookClientConfig]
      checks:
        - fields:
            .: { exactlyOne: [service, url] }
            url: { format: webhook-url }
            service.name, service.namespace: { required: true }
            service.port: { min: 1, max: 65535 }
        - each: service.path
          when: "!(self in ['', '/'])"
          variables:
            steps: "self.substring(1, self.size() - (self.endsWith('/') ? 1 : 0)).split('/')"
          require: self.startsWith('/') && variables.steps.all(step, step.hasFormat('dns-subdomain'))
          message: ${quote(self)} is not the path of a webhook.
          fix: Start with /, and use lowercase letters, digits, dashes and dots between single slashes.

    - name: review-versions
      reason: The server and the webhook must share a version of the review.
      each: [ValidatingWebhook, MutatingWebhook]
      checks:
        - fields:
            admissionReviewVersions: { unique: true }
            admissionReviewVersions[]: { format: dns-1035-label }
        - require: self.?admissionReviewVersions.orValue([]).exists(version, version in ['v1', 'v1beta1'])
          at: admissionReviewVersions
          message: admissionReviewVersions must list a version that the server sends.
          fix: Add v1.

    - name: admission-rule
      reason: A wildcard covers what is listed beside it.
      each: [RuleWithOperations, NamedRuleWithOperations]
      checks:
        - fields:
            operations, apiGroups, apiVersions, resources, apiVersions[], resources[]: { required: true }
            operations[]: { enum: [CREATE, UPDATE, DELETE, CONNECT, "*"] }
            scope: { enum: [Cluster, Namespaced, "*"] }
        - each: [operations, apiGroups, apiVersions]
          require: self.size() == 1 || !('*' in self)
          message: With * in ${key}, nothing else can be listed.
          fix: Keep * alone, or remove it.
        # The server notices an overlap only when the wildcard comes first.
        - each: resources
          variables:
            isBesideEverything: self.size() > 1 && '*/*' in self
            isAfterAllResources: "'*' in self && self.filter(name, !name.contains('/')).last().value() != '*'"
            isAfterAllSubresources: >-
              self.exists(index, name, name.contains('/') &&
                sets.intersects(self.slice(0, index), [name.split('/', 2)[0] + '/*', '*/' + name.split('/', 2)[1]]))
          require: "!variables.isBesideEverything && !variables.isAfterAllResources && !variables.isAfterAllSubresources"
          message: A wildcard in resources covers another of them.
          fix: Remove the one that is covered.

    - name: match-conditions
      reason: Errors and metrics name the condition.
      each:
        - ValidatingWebhook.matchConditions
        - MutatingWebhook.matchConditions
        - ValidatingAdmissionPolicySpec.matchConditions
        - MutatingAdmissionPolicySpec.matchConditions
      fields:
        .: { maxSize: 64, unique: name }
        "[].name": { required: true, format: qualified-name }

    - name: admission-policy
      reason: A policy says what it applies to, and where its parameters are.
      each: [ValidatingAdmissionPolicySpec, MutatingAdmissionPolicySpec]
      checks:
        - fields:
            failurePolicy: { enum: [Fail, Ignore] }
            matchConstraints, matchConstraints.resourceRules: { required: true }
            variables[].name: { required: true, format: identifier }
        - each: variables[].name
          require: >-
            !(self in ['true', 'false', 'null', 'in', 'as', 'break', 'const', 'continue', 'else', 'for', 'function', 'if',
              'import', 'let', 'loop', 'package', 'namespace', 'return', 'var', 'void', 'while'])
          message: ${quote(self)} is a reserved word of CEL.
          fix: Give the variable another name.
        - each: paramKind
          variables:
            parts: self.?apiVersion.orValue('').split('/')
            group: "variables.parts.size() > 1 ? variables.parts[0] : ''"
            version: variables.parts.last().value()
          require: >-
            variables.parts.size() <= 2 && variables.version.hasFormat('dns-1035-label') &&
            (variables.group == '' || variables.group.hasFormat('dns-subdomain'))
          at: apiVersion
          message: The apiVersion of the parameters is missing or malformed.
          fix: Write it as they do, such as v1 or example.com/v1.
        - each: paramKind
          require: self.?kind.orValue('').lowerAscii().hasFormat('dns-1035-label')
          at: kind
          message: The kind of the parameters is missing or malformed.
          fix: Write it as they do, such as ConfigMap.

    - name: validating-policy
      reason: What a policy reports ends up in one line of an error, or in the audit log.
      each: ValidatingAdmissionPolicySpec
      checks:
        - fields:
            .: { atLeastOne: [validations, auditAnnotations] }
            validations[].reason: { enum: [Invalid, Forbidden, RequestEntityTooLarge] }
            auditAnnotations: { maxSize: 20, unique: key }
            auditAnnotations[].valueExpression: { maxSize: 5120 }
        - each: validations[].message
          require: self.trim() != '' && !self.trim().matches('[\r\n]')
          message: The message is blank, or has a line break.
          fix: Write one line. In YAML, >- joins lines.
        - each: auditAnnotations[].key
          require: (object.metadata.?name.orValue('') + '/' + self).hasFormat('qualified-name')
          message: ${quote(self)} cannot be the key of an audit annotation.
          fix: Use at most 63 letters, digits, -, _ and ., starting and ending with a letter or digit.

    - name: mutating-policy
      reason: The type of a mutation says which of its fields is read.
      each: MutatingAdmissionPolicySpec
      checks:
        - fields:
            mutations: { required: true }
            mutations[]: { exactlyOne: [applyConfiguration, jsonPatch] }
            mutations[].patchType: { required: true, enum: [ApplyConfiguration, JSONPatch] }
            mutations[].applyConfiguration.expression, mutations[].jsonPatch.expression: { required: true }
        - each: mutations[]
          require: has(self.jsonPatch) == (self.?patchType.orValue('') == 'JSONPatch')
          at: patchType
          message: patchType does not name the field that is set.
          fix: Use JSONPatch with jsonPatch, and ApplyConfiguration with applyConfiguration.

    - name: mutated-operation
      reason: A deletion has no object to mutate.
      each:
        - MutatingAdmissionPolicySpec.matchConstraints.resourceRules[].operations[]
        - MutatingAdmissionPolicyBindingSpec.matchResources.resourceRules[].operations[]
      require: self != 'DELETE'
      message: A mutating policy cannot match DELETE.
      fix: Remove it.

    - name: match-resources
      reason: Names become parts of a URL.
      each: MatchResources
      fields:
        matchPolicy: { enum: [Equivalent, Exact] }
        resourceRules[].resourceNames, excludeResourceRules[].resourceNames: { unique: true }
        resourceRules[].resourceNames[], excludeResourceRules[].resourceNames[]: { format: path-segment }

    - name: policy-binding
      reason: A binding names its policy, and one way to find the parameters.
      each: [ValidatingAdmissionPolicyBindingSpec, MutatingAdmissionPolicyBindingSpec]
      fields:
        policyName: { required: true, format: dns-subdomain }
        paramRef: { exactlyOne: [name, selector] }
        paramRef.name: { format: path-segment }
        paramRef.parameterNotFoundAction: { required: true, enum: [Allow, Deny] }

    - name: validation-actions
      reason: A denial already carries the message that a warning would.
      each: ValidatingAdmissionPolicyBindingSpec
      checks:
        - fields:
            validationActions: { required: true, unique: true }
            validationActions[]: { enum: [Deny, Warn, Audit] }
        - each: validationActions
          require: "!('Deny' in self && 'Warn' in self)"
          message: Deny and Warn cannot be used together.
          fix: Keep one of them.
