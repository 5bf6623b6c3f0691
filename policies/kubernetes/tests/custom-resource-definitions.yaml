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
      expect: [crd-names at metadata.name]
    - name: a new scope
      was: {}
      set:
        spec.scope: Cluster
      expect: [crd-names at spec.scope]
    - name: a group of Kubernetes
      set:
        metadata.name: widgets.a.k8s.io
        spec.group: a.k8s.io
      expect: ['crd-approval at metadata.annotations["api-approved.kubernetes.io"]']
    - name: no stored version
      set:
        spec.versions[0].storage: false
      expect: [crd-versions at spec.versions]
    - name: a version that is no longer served
      was: {}
      set:
        spec.versions[0].served: false
    - name: the stored version renamed
      was: {}
      set:
        spec.versions[0].name: v2
      expect: [crd-stored-version at spec.versions]
    - name: Webhook with no webhook
      set:
        spec.conversion.strategy: Webhook
      expect: [crd-conversion at spec.conversion.webhook]
    - name: a column path with no dot
      set:
        spec.versions[0].additionalPrinterColumns[0].jsonPath: spec.size
      expect: ["crd-paths at spec.versions[0].additionalPrinterColumns[0].jsonPath"]
    - name: a junctor at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.anyOf: [{ required: [spec] }]
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.anyOf"]
    - name: a reference
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.$ref: "#/size"
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.$ref"]
    - name: unique items
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.uniqueItems: true
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.uniqueItems"]
    - name: a key that may be missing
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.items.required: null
      expect:
        - schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.x-kubernetes-list-map-keys[0]
    - name: a rule of two lines with no message
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations: [{ rule: "true &&\ntrue" }]
      expect:
        - schema-validation-rule at spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].message
    - name: a field with no type
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color: { description: a }
      expect: ["structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color.type"]
    - name: a type inside a junctor
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.oneOf: [{ properties: { size: { type: integer } } }]
      expect:
        - structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.spec.oneOf[0].properties.size.type
    - name: a lookahead
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color: { type: string, pattern: "^(?!red)" }
      expect: ["structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.color.pattern"]
    - name: labels in the schema of metadata
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.metadata:
          { type: object, properties: { labels: { type: object } } }
      expect: ["structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.metadata"]
    - name: a default below the minimum
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default: 0
      expect: ["schema-default at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default"]
    - name: a rule with a misspelt field
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations: [{ rule: self.sise > 0 }]
      expect: ["expression at spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule"]
    - name: oldSelf in a plain list
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.tags:
          { type: array, maxItems: 9, items: { type: integer, x-kubernetes-validations: [{ rule: self == oldSelf }] } }
      expect:
        - expression at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.tags.items.x-kubernetes-validations[0].rule
    - name: a list as a selectable field
      set:
        spec.versions[0].selectableFields: [{ jsonPath: .spec.parts }]
      expect: ["selectable-field at spec.versions[0].selectableFields[0].jsonPath"]
    - name: items that is neither a schema nor a list is passed over
      set:
        spec.versions[0].schema.openAPIV3Schema.items: text
    - name: a placeholder for the CA, added later
      was: &converted
        spec.conversion.strategy: Webhook
        spec.conversion.webhook: { conversionReviewVersions: [v1], clientConfig: { url: "https://127.0.0.1:1" } }
      set:
        spec.conversion.webhook.clientConfig.caBundle: Cg==
      expect: [crd-ca-bundle at spec.conversion.webhook.clientConfig.caBundle]
    - name: a placeholder that was there already
      was: { <<: *converted, spec.conversion.webhook.clientConfig.caBundle: Cg== }
    - name: a rule that loops twice over an unbounded list
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations:
          - rule: self.parts.all(a, self.parts.exists_one(b, a == b))
      expect:
        - {
            rule: expression-cost,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].rule",
            message: spec.parts has no maxItems,
          }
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
        - {
            rule: expression-cost,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].messageExpression",
            message: the result of string(),
          }
    - name: a format that the server does not know
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.site: { type: string, format: url }
      expect:
        - {
            rule: unknown-format,
            path: "spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.site.format",
            action: warn,
            message: '"uri"',
          }
    - name: an unknown format of an integer
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format: uint32
    - name: an unknown format of an integer on 1.36
      kubernetes: "1.36"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format: uint32
      expect: ["unknown-format at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.format"]
    - name: empty definitions at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.definitions: {}
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.definitions"]
    - name: empty patternProperties at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.patternProperties: {}
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.patternProperties"]
    - name: empty x-kubernetes-list-map-keys at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.x-kubernetes-list-map-keys: []
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.x-kubernetes-list-map-keys"]
    - name: empty keywords below the root
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions: {}
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-list-map-keys: []
        spec.versions[0].schema.openAPIV3Schema.properties.metadata: { type: object, allOf: [] }
    - name: no required fields in the schema of metadata
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.metadata: { type: object, required: [] }
      expect: ["structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.metadata"]
    - name: no rules in the schema of metadata
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.metadata: { type: object, x-kubernetes-validations: [] }
      expect: ["structural-schema at spec.versions[0].schema.openAPIV3Schema.properties.metadata"]
    - name: empty keywords in junctors
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.anyOf: [{ required: [], x-kubernetes-validations: [] }]
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.port:
          { x-kubernetes-int-or-string: true, anyOf: [{ type: integer, enum: [] }, { type: string }] }
    - name: definitions
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions: { a: { type: string } }
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.spec.definitions"]
    - name: a default that repeats a key
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.default: [{ name: a }, { name: a }]
    - name: a default that cannot stay as it is
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.x-kubernetes-validations:
          [{ rule: self > oldSelf }]
      expect: ["schema-default at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default"]
    - name: a field path in double quotes
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].fieldPath: '["size"]'
      expect:
        - expression at spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].fieldPath
    - name: no group, scope or names
      set:
        spec.group: null
        spec.scope: null
        spec.names: { singular: widget, listKind: WidgetList }
      expect:
        - crd-names at metadata.name
        - crd-names at spec.group
        - crd-names at spec.scope
        - crd-names at spec.names.plural
        - crd-names at spec.names.kind
    - name: malformed names
      set:
        spec.group: A
        spec.scope: Global
        spec.names: { plural: Widgets, singular: Widget, kind: a b, listKind: b c, shortNames: [W], categories: [All] }
      expect:
        - crd-names at metadata.name
        - crd-names at spec.group
        - crd-names at spec.group
        - crd-names at spec.names.categories[0]
        - crd-names at spec.names.kind
        - crd-names at spec.names.listKind
        - crd-names at spec.names.plural
        - crd-names at spec.names.shortNames[0]
        - crd-names at spec.names.singular
        - crd-names at spec.scope
    - name: a list kind that is the kind
      set:
        spec.names.listKind: Widget
      expect: [crd-names at spec.names.listKind]
    - name: a CRD with generateName
      set:
        metadata.generateName: widgets-
      expect: [crd-names at metadata.generateName]
    - name: another group and other names
      was: {}
      set:
        spec.group: example.org
        spec.names: { kind: Gadget, plural: gadgets }
      expect:
        - crd-names at spec.group
        - crd-names at spec.names.kind
        - crd-names at spec.names.plural
    - name: versions with no name, a malformed name and no schema
      set:
        spec.versions[1]: { served: true, storage: false, schema: { openAPIV3Schema: { type: object } } }
        spec.versions[2]: { name: V2, served: true, storage: false, schema: {} }
        spec.versions[3]: { name: v3, served: true, storage: false }
      expect:
        - crd-versions at spec.versions[1].name
        - crd-versions at spec.versions[2].name
        - crd-versions at spec.versions[2].schema.openAPIV3Schema
        - crd-versions at spec.versions[3].schema
    - name: two versions of one name
      set:
        spec.versions[1]: { name: v1, served: true, storage: false, schema: { openAPIV3Schema: { type: object } } }
      expect: ["crd-versions at spec.versions[1].name"]
    - name: a warning for a version that is not deprecated
      set:
        spec.versions[0].deprecationWarning: Use v2.
      expect: ["crd-versions at spec.versions[0].deprecationWarning"]
    - name: an empty deprecation warning
      set:
        spec.versions[0].deprecated: true
        spec.versions[0].deprecationWarning: ""
      expect: ["crd-versions at spec.versions[0].deprecationWarning"]
    - name: a deprecation warning that is long and has line breaks
      set:
        spec.versions[0].deprecated: true
        spec.versions[0].deprecationWarning: "a\n"
      repeat:
        spec.versions[0].deprecationWarning: 129
      expect:
        - crd-versions at spec.versions[0].deprecationWarning
        - crd-versions at spec.versions[0].deprecationWarning
    - name: preserveUnknownFields for the whole kind
      set:
        spec.preserveUnknownFields: true
      expect: [crd-versions at spec.preserveUnknownFields]
    - name: a conversion with no strategy
      set:
        spec.conversion: {}
      expect: [crd-conversion at spec.conversion.strategy]
    - name: an unknown conversion strategy
      set:
        spec.conversion.strategy: Copy
      expect: [crd-conversion at spec.conversion.strategy]
    - name: a webhook for the strategy None
      set:
        spec.conversion.strategy: None
        spec.conversion.webhook.clientConfig.url: https://example.com
      expect: [crd-conversion at spec.conversion.webhook.clientConfig]
    - name: review versions for the strategy None
      set:
        spec.conversion: { strategy: None, webhook: { conversionReviewVersions: [v1] } }
      expect: [crd-conversion at spec.conversion.webhook.conversionReviewVersions]
    - name: a conversion webhook with no address
      set:
        spec.conversion: { strategy: Webhook, webhook: { conversionReviewVersions: [v1] } }
      expect: [crd-conversion at spec.conversion.webhook.clientConfig]
    - name: a conversion webhook with malformed versions
      set:
        spec.conversion.strategy: Webhook
        spec.conversion.webhook:
          clientConfig: { url: "https://example.com" }
          conversionReviewVersions: [v2, v2, V3]
      expect:
        - crd-conversion at spec.conversion.webhook.conversionReviewVersions
        - crd-conversion at spec.conversion.webhook.conversionReviewVersions[1]
        - crd-conversion at spec.conversion.webhook.conversionReviewVersions[2]
    - name: an empty column and an empty scale
      set:
        spec.versions[0].additionalPrinterColumns: [{}]
        spec.versions[0].subresources.scale: {}
      expect:
        - crd-paths at spec.versions[0].additionalPrinterColumns[0].name
        - crd-paths at spec.versions[0].additionalPrinterColumns[0].type
        - crd-paths at spec.versions[0].additionalPrinterColumns[0].jsonPath
        - crd-paths at spec.versions[0].subresources.scale.specReplicasPath
        - crd-paths at spec.versions[0].subresources.scale.statusReplicasPath
    - name: a column and a scale that are malformed
      set:
        spec.versions[0].additionalPrinterColumns: [{ name: Size, type: text, format: short, jsonPath: .spec.size }]
        spec.versions[0].subresources.scale:
          specReplicasPath: .size
          statusReplicasPath: .size
          labelSelectorPath: .labels
      expect:
        - crd-paths at spec.versions[0].additionalPrinterColumns[0].format
        - crd-paths at spec.versions[0].additionalPrinterColumns[0].type
        - crd-paths at spec.versions[0].subresources.scale.labelSelectorPath
        - crd-paths at spec.versions[0].subresources.scale.specReplicasPath
        - crd-paths at spec.versions[0].subresources.scale.statusReplicasPath
    - name: a selectable field twice
      repeat:
        spec.versions[0].selectableFields: 2
      expect: ["crd-paths at spec.versions[0].selectableFields[1].jsonPath"]
    - name: nine selectable fields
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec: { type: object, properties: { f$i: { type: string } } }
        spec.versions[0].selectableFields: [{ jsonPath: .spec.f$i }]
      repeat:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties: 9
        spec.versions[0].selectableFields: 9
      expect: ["crd-paths at spec.versions[0].selectableFields"]
    - name: allOf at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.allOf: [{ required: [spec] }]
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.allOf"]
    - name: oneOf at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.oneOf: [{ required: [spec] }]
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.oneOf"]
    - name: not at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.not: { required: [status] }
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.not"]
    - name: enum at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.enum: [{}]
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.enum"]
    - name: minProperties at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.minProperties: 1
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.minProperties"]
    - name: maxProperties at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.maxProperties: 9
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.maxProperties"]
    - name: a default at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.default: { apiVersion: example.com/v1, kind: Widget }
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.default"]
    - name: an embedded resource at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.x-kubernetes-embedded-resource: true
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.x-kubernetes-embedded-resource"]
    - name: int-or-string at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.x-kubernetes-int-or-string: true
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.x-kubernetes-int-or-string"]
    - name: a map type at the root
      set:
        spec.versions[0].schema.openAPIV3Schema.x-kubernetes-map-type: atomic
      expect: ["crd-root-schema at spec.versions[0].schema.openAPIV3Schema.x-kubernetes-map-type"]
    - name: an unknown type
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a: { type: text }
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.type"]
    - name: an unknown list type, and an unknown map type
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.b:
          type: array
          items: { type: string }
          x-kubernetes-list-type: bag
        spec.versions[0].schema.openAPIV3Schema.properties.c: { type: object, x-kubernetes-map-type: merged }
      expect:
        - schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.b.x-kubernetes-list-type
        - schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.c.x-kubernetes-map-type
    - name: unknown fields that are not preserved
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.d:
          type: object
          x-kubernetes-preserve-unknown-fields: false
      expect:
        - schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.d.x-kubernetes-preserve-unknown-fields
    - name: id
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a: { type: object, id: a }
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.id"]
    - name: dependencies
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a: { type: object, dependencies: { a: [b] } }
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.dependencies"]
    - name: patternProperties
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a: { type: object, patternProperties: { a: {} } }
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.patternProperties"]
    - name: additionalItems
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a:
          type: array
          items: { type: string }
          additionalItems: true
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.additionalItems"]
    - name: $schema
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a:
          type: object
          $schema: "http://json-schema.org/schema#"
      expect: ["schema-keyword at spec.versions[0].schema.openAPIV3Schema.properties.a.$schema"]
    - name: list types that do not fit
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a: { type: string, x-kubernetes-list-type: atomic }
        spec.versions[0].schema.openAPIV3Schema.properties.b:
          type: array
          x-kubernetes-list-type: map
          items: { type: object }
        spec.versions[0].schema.openAPIV3Schema.properties.c:
          type: array
          x-kubernetes-list-type: set
          items: { type: string, nullable: true }
      expect:
        - schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.a.type
        - schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.b.x-kubernetes-list-map-keys
        - schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.c.items.nullable
    - name: a set of objects that are merged
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.a:
          type: array
          x-kubernetes-list-type: set
          items: { type: object }
      expect: ["schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.a.items"]
    - name: a key of a list twice
      repeat:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.x-kubernetes-list-map-keys: 2
      expect:
        - schema-list-type at spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.parts.x-kubernetes-list-map-keys[1]
    - name: a rule with an unknown reason and a blank message
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations:
          - { rule: "true", reason: Wrong, message: " " }
      expect:
        - schema-validation-rule at spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].message
        - schema-validation-rule at spec.versions[0].schema.openAPIV3Schema.properties.spec.x-kubernetes-validations[0].reason
    - name: a default at the root, with no status subresource
      set:
        spec.versions[0].subresources: null
        spec.versions[0].schema.openAPIV3Schema.default: { apiVersion: example.com/v1, kind: Widget }
