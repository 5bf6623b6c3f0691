apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    gadget:
      apiVersion: example.com/v1
      kind: Gadget
      metadata: { name: one }
      spec: { size: 2, parts: [{ name: a }], tags: [a], max-age: 1h }
    crd:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: gadgets.example.com }
      spec:
        group: example.com
        scope: Namespaced
        names: { kind: Gadget, plural: gadgets }
        versions:
          - { name: v1alpha1, served: false, storage: false, schema: { openAPIV3Schema: { type: object } } }
          - name: v1beta1
            served: true
            storage: false
            deprecated: true
            schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
          - name: v1
            served: true
            storage: true
            subresources: { scale: { specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas } }
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    required: [size]
                    not: { required: [color, ratio] }
                    x-kubernetes-validations:
                      - rule: self.size <= self.most
                        fieldPath: .size
                        messageExpression: "'The most is %d.'.format([self.most])"
                      - rule: "!has(self.max__dash__age) || self.max__dash__age <= duration('24h')"
                    properties:
                      size: { type: integer, minimum: 1, x-kubernetes-validations: [{ rule: self >= oldSelf }] }
                      most: { type: integer, default: 10 }
                      replicas: { type: integer }
                      ratio: { type: number, maximum: 1, x-kubernetes-validations: [{ rule: self * 2.0 != 1.0 }] }
                      color: { type: string, enum: [red, green], nullable: true }
                      max-age: { type: string, format: duration }
                      since: { type: string, format: date-time }
                      code: { type: string, pattern: "^[a-z]+$", maxLength: 8 }
                      port: { x-kubernetes-int-or-string: true }
                      labels: { type: object, maxProperties: 2, additionalProperties: { type: string } }
                      tags:
                        type: array
                        maxItems: 4
                        items: { type: string, maxLength: 8 }
                        x-kubernetes-list-type: set
                        x-kubernetes-validations: [{ rule: self == oldSelf, message: The tags are fixed. }]
                      parts:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items:
                          type: object
                          required: [name]
                          properties: { name: { type: string }, count: { type: integer, default: 1, multipleOf: 1 } }
                      template:
                        {
                          type: object,
                          x-kubernetes-embedded-resource: true,
                          x-kubernetes-preserve-unknown-fields: true,
                        }
  cases:
    - name: a custom resource
      facts: [crd]
      set:
        spec.template: { apiVersion: v1, kind: Pod }
    - name: its CRD may come in the same request
      with: [crd]
      set:
        spec.size: null
      expect: [required at spec.size]
    - name: with no CRD it is skipped
      skipped: [kubernetes]
    - name: but its labels are checked
      skipped: [kubernetes]
      set:
        metadata.labels: { a: b c }
      expect: [labels at metadata.labels.a]
    - name: a version that is not served
      facts: [crd]
      set:
        apiVersion: example.com/v1alpha1
      expect: [api-not-served at apiVersion]
    - name: a deprecated version
      facts: [crd]
      set:
        apiVersion: example.com/v1beta1
      expect: [deprecated-api at apiVersion]
    - name: a name with capitals
      facts: [crd]
      set:
        metadata.name: One
      expect: [name at metadata.name]
    - name: a misspelt field
      facts: [crd]
      set:
        spec.colour: red
      expect: [{ rule: unknown-field, path: spec.colour, message: 'Did you mean "color"?' }]
    - name: a format
      facts: [crd]
      set:
        spec.since: yesterday
      expect: [format at spec.since]
    - name: a junctor
      facts: [crd]
      set:
        spec.color: red
        spec.ratio: 1
      expect: [alternatives at spec]
    - name: one key twice
      facts: [crd]
      set:
        spec.parts[1]: { name: a }
      expect: ["duplicate at spec.parts[1]"]
    - name: negative replicas
      facts: [crd]
      set:
        spec.replicas: -1
      expect: [replicas at spec.replicas]
    - name: an embedded object with no kind
      facts: [crd]
      set:
        spec.template: { apiVersion: v1 }
      expect: [embedded-object at spec.template.kind]
    - name: a rule sees defaults
      facts: [crd]
      set:
        spec.size: 11
      expect: [{ rule: validation-rule, path: spec.size, message: The most is 10. }]
    - name: a rule sees a duration under an escaped name
      facts: [crd]
      set:
        spec.max-age: 25h
      expect: [validation-rule at spec]
    - name: a rule sees a whole number as a double
      facts: [crd]
      set:
        spec.ratio: 1
    - name: a transition
      was: {}
      facts: [crd]
      set:
        spec.size: 1
      expect: [validation-rule at spec.size]
    - name: a set has no order
      was:
        spec.tags: [a, b]
      facts: [crd]
      set:
        spec.tags: [b, a]
    - { name: a finalizer with a domain, facts: [crd], set: { metadata.finalizers: [example.com/cleanup] } }
    - name: a finalizer with none
      facts: [crd]
      set: { metadata.finalizers: [cleanup] }
      expect: ["finalizer-domain at metadata.finalizers[0]"]
