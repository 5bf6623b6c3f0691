apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    crd:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: widgets.example.com }
      spec:
        group: example.com
        scope: Namespaced
        names: { kind: Widget, plural: widgets }
        versions:
          - name: v1
            served: true
            storage: true
            subresources: { status: {} }
            selectableFields: [{ jsonPath: .spec.size }]
            additionalPrinterColumns: [{ name: Size, type: integer, jsonPath: .spec.size }]
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    x-kubernetes-validations: [{ rule: self.size >= oldSelf.size, fieldPath: .size }]
                    properties:
                      size: { type: integer, minimum: 1, default: 1 }
                      port: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] }
                      parts:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [name]
                        items: { type: object, required: [name], properties: { name: { type: string } } }
  cases:
    - name: a CRD
    - name: a conversion webhook
      set:
        spec.conversion:
          {
            strategy: Webhook,
            webhook: { conversionReviewVersions: [v1], clientConfig: { url: "https://127.0.0.1:1" } },
          }
    - name: an unapproved group of Kubernetes
      set:
        metadata: { name: widgets.a.k8s.io, annotations: { api-approved.kubernetes.io: unapproved } }
        spec.group: a.k8s.io
    - name: a name in the singular
      set:
        metadata.name: widget.example.com
      expect: [crd-names]
    - name: a new scope
      was: {}
      set:
        spec.scope: Cluster
      expect: [crd-names]
    - name: a group of Kubernetes
      set:
        metadata.name: widgets.a.k8s.io
        spec.group: a.k8s.io
      expect: [crd-approval]
    - name: no stored version
      set:
        spec.versions[0].storage: false
      expect: [crd-versions]
    - name: a version that is no longer served
      was: {}
      set:
        spec.versions[0].served: false
    - name: the stored version renamed
      was: {}
      set:
        spec.versions[0].name: v2
      expect: [crd-stored-version]
    - name: Webhook with no webhook
      set:
        spec.conversion.strategy: Webhook
      expect: [crd-conversion]
    - name: a column path with no dot
      set:
        spec.versions[0].additionalPrinterColumns[0].jsonPath: spec.size
      expect: [crd-paths]
    - name: a junctor at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.anyOf: [{ required: [spec] }]
      expect: [crd-root-schema]
    - name: a reference
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.$ref: "#/size"
      expect: [schema-keyword]
    - name: unique items
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.uniqueItems: true
      expect: [schema-keyword]
    - name: a key that may be missing
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.items.required: null
      expect: [schema-list-type]
    - name: a rule of two lines with no message
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations: [{ rule: "true &&\ntrue" }]
      expect: [schema-validation-rule]
    - name: a field with no type
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color: { description: a }
      expect: [structural-schema]
    - name: a type inside a junctor
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.oneOf: [{ properties: { size: { type: integer } } }]
      expect: [structural-schema]
    - name: a lookahead
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color: { type: string, pattern: "^(?!red)" }
      expect: [structural-schema]
    - name: labels in the schema of metadata
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.metadata:
          { type: object, properties: { labels: { type: object } } }
      expect: [structural-schema]
    - name: a default below the minimum
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default: 0
      expect: [schema-default]
    - name: a rule with a misspelt field
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations: [{ rule: self.sise > 0 }]
      expect: [expression]
    - name: oldSelf in a plain list
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.tags:
          { type: array, maxItems: 9, items: { type: integer, x-kubernetes-validations: [{ rule: self == oldSelf }] } }
      expect: [expression]
    - name: a list as a selectable field
      set:
        spec.versions[0].selectableFields: [{ jsonPath: .spec.parts }]
      expect: [selectable-field]
    - name: items that is neither a schema nor a list is passed over
      set:
        spec.versions[0].schema.openAPIV3Schema.items: text
    - name: a placeholder for the CA, added later
      was: &converted
        spec.conversion.strategy: Webhook
        spec.conversion.webhook: { conversionReviewVersions: [v1], clientConfig: { url: "https://127.0.0.1:1" } }
      set:
        spec.conversion.webhook.clientConfig.caBundle: Cg==
      expect: [crd-ca-bundle]
    - name: a placeholder that was there already
      was: { <<: *converted, spec.conversion.webhook.clientConfig.caBundle: Cg== }
    - name: a rule that loops twice over an unbounded list
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations:
          - rule: self.parts.all(a, self.parts.exists_one(b, a == b))
      expect:
        - rule: expression-cost
          path: spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule
          message: spec.parts has no maxItems
    - name: the same rule on a bounded list
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.maxItems: 100
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations:
          - rule: self.parts.all(a, self.parts.exists_one(b, a == b))
    - name: a message that joins a text of unknown size
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations:
          - { rule: self.size < 9, messageExpression: "'too large: ' + string(self.size)" }
      expect:
        - rule: expression-cost
          path: spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].messageExpression
          message: the result of string()
    - name: a format that the server does not know
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.site: { type: string, format: url }
      expect:
        - {
            rule: unknown-format,
            action: warn,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.site.format",
            message: '"uri"',
          }
    - name: an unknown format of an integer
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format: uint32
    - name: an unknown format of an integer on 1.36
      kubernetes: "1.36"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format: uint32
      expect:
        [
          {
            rule: unknown-format,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format",
          },
        ]
    - name: empty keywords at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.definitions: {}
        spec.versions[0].schema.openAPIV3Schema.patternProperties: {}
        spec.versions[0].schema.openAPIV3Schema.x-kubernetes-list-map-keys: []
      expect:
        - { rule: crd-root-schema, path: "spec.versions[0].schema.openAPIV3Schema.definitions" }
        - { rule: crd-root-schema, path: "spec.versions[0].schema.openAPIV3Schema.patternProperties" }
        - { rule: crd-root-schema, path: "spec.versions[0].schema.openAPIV3Schema.x-kubernetes-list-map-keys" }
    - name: empty keywords below the root
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions: {}
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-list-map-keys: []
        spec.versions[0].schema.openAPIV3Schema.properties.metadata: { type: object, allOf: [] }
    - name: definitions
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions: { a: { type: string } }
      expect: [{ rule: schema-keyword, path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions" }]
    - name: a default that repeats a key
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.default: [{ name: a }, { name: a }]
    - name: a default that cannot stay as it is
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.x-kubernetes-validations:
          [{ rule: self > oldSelf }]
      expect:
        [
          {
            rule: schema-default,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default",
          },
        ]
    - name: a field path in double quotes
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].fieldPath: '["size"]'
      expect:
        [
          {
            rule: expression,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].fieldPath",
          },
        ]
