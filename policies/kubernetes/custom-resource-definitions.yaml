apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: crd-names
      reason: The names become the URLs of the new kind.
      each: CustomResourceDefinition
      checks:
        - fields:
            metadata.generateName: { forbidden: true }
            spec.group: { required: true, format: dns-subdomain, pattern: "[.]", immutable: true }
            spec.scope: { required: true, enum: [Namespaced, Cluster], immutable: true }
            spec.names.plural, spec.names.kind: { required: true, immutable: true }
            spec.names.plural, spec.names.singular: { format: dns-1035-label }
            spec.names.shortNames[], spec.names.categories[]: { format: dns-1035-label }
            spec.names.kind, spec.names.listKind: { pattern: "^[a-zA-Z]([-a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$" }
        - when: oldSelf == null
          require: self.metadata.?name == optional.of(self.spec.names.plural + '.' + self.spec.group)
          at: metadata.name
          message: The name of a CRD is its plural and its group.
          fix: Name it ${self.spec.names.plural}.${self.spec.group}
        - each: spec.names.listKind
          require: self != object.spec.names.kind
          message: listKind cannot be the same as kind.
          fix: Remove listKind.

    - name: crd-approval
      reason: These groups belong to the Kubernetes project.
      each: CustomResourceDefinition
      when: self.spec.group.matches('(^|[.])(k8s|kubernetes)[.]io$')
      require: >-
        self.metadata.?annotations[?'api-approved.kubernetes.io'].orValue('')
          .matches('^(unapproved|[a-zA-Z][-+.a-zA-Z0-9]*://[^/ ])')
      at: metadata.annotations["api-approved.kubernetes.io"]
      message: A CRD in ${self.spec.group} needs the URL of its approval in the annotation api-approved.kubernetes.io.
      fix: Use a group of your own, or start the annotation with "unapproved".

    - name: crd-versions
      reason: Every object is stored in one version, and each version has a schema.
      each: CustomResourceDefinitionSpec
      checks:
        - fields:
            versions: { unique: name }
            versions[].name: { required: true, format: dns-1035-label }
            versions[].schema, versions[].schema.openAPIV3Schema: { required: true }
            versions[].deprecationWarning: { minSize: 1, maxSize: 256, pattern: '^[\pL\pM\pN\pP\pS ]*$' }
        - require: self.?versions.orValue([]).exists_one(version, version.storage)
          at: versions
          message: Exactly one version must be the one that is stored.
          fix: Set storage to true for one version, and to false for the others.
        - each: versions[]
          require: has(self.deprecated) || !has(self.deprecationWarning)
          at: deprecationWarning
          message: Only a deprecated version can have a deprecationWarning.
          fix: Set deprecated to true.
        - require: "!has(self.preserveUnknownFields) || oldSelf != null && has(oldSelf.preserveUnknownFields)"
          at: preserveUnknownFields
          message: preserveUnknownFields cannot be true.
          fix: Set x-kubernetes-preserve-unknown-fields in the schema.

    - name: crd-stored-version
      reason: etcd may still hold objects in a version that was once the stored one.
      each: CustomResourceDefinition
      operations: [UPDATE]
      variables:
        stored: oldSelf.status.?storedVersions.orValue(oldSelf.spec.?versions.orValue([]).map(v, v.storage, v.name))
        dropped: variables.stored.filter(name, !self.spec.?versions.orValue([]).exists(version, version.name == name))
      require: variables.dropped.size() == 0
      at: spec.versions
      message: Objects may be stored as ${variables.dropped.join(' and ')}, so it cannot be removed.
      fix: Keep it with served set to false, until its objects are migrated and it has left status.storedVersions.

    - name: crd-conversion
      reason: Only the strategy Webhook calls a webhook.
      each: CustomResourceConversion
      checks:
        - fields:
            strategy: { required: true, enum: [None, Webhook] }
            webhook.conversionReviewVersions: { unique: true }
            webhook.conversionReviewVersions[]: { format: dns-1035-label }
        - when: self.strategy == 'None'
          fields:
            webhook.clientConfig, webhook.conversionReviewVersions: { forbidden: true }
          fix: Remove webhook, or set strategy to Webhook.
        - when: self.strategy == 'Webhook'
          fields:
            webhook, webhook.clientConfig: { required: true }
        - when: self.strategy == 'Webhook' && has(self.webhook)
          require: self.webhook.?conversionReviewVersions.orValue([]).exists(version, version in ['v1', 'v1beta1'])
          at: webhook.conversionReviewVersions
          message: conversionReviewVersions must list a version that the server sends.
          fix: Add v1.

    - name: crd-paths
      reason: The server reads columns and replicas from each object by these paths.
      each: CustomResourceDefinitionVersion
      checks:
        - each: selectableFields
          when: release < 35 || self != oldSelf
          fields:
            .: { maxSize: 8 }
      fields:
        additionalPrinterColumns[].name: { required: true }
        additionalPrinterColumns[].type: { required: true, enum: [string, integer, number, boolean, date] }
        additionalPrinterColumns[].format: { enum: [int32, int64, float, double, byte, date, date-time, password] }
        additionalPrinterColumns[].jsonPath: { required: true, pattern: "^[.]" }
        subresources.scale.specReplicasPath: { required: true, pattern: "^[.]spec[.]" }
        subresources.scale.statusReplicasPath: { required: true, pattern: "^[.]status[.]" }
        subresources.scale.labelSelectorPath: { pattern: "^($|[.](spec|status)[.])" }
        selectableFields: { unique: jsonPath }

    - name: crd-root-schema
      reason: With a status subresource, the server validates the status apart from the rest.
      each: CustomResourceDefinitionVersion
      when: self.?subresources.?status.hasValue()
      checks:
        - each: schema.openAPIV3Schema
          fields:
            allOf, anyOf, oneOf, not, enum, minProperties, maxProperties, default: { forbidden: true }
            x-kubernetes-embedded-resource, x-kubernetes-int-or-string, x-kubernetes-map-type: { forbidden: true }
            definitions, patternProperties, x-kubernetes-list-map-keys: { forbidden: true }
      message: With the status subresource, the root of the schema cannot have this keyword.
      fix: Move it down to spec, or write it as one of x-kubernetes-validations.

    - name: schema-keyword
      reason: A CRD has a part of JSON Schema, which the server can check in linear time.
      each: JSONSchemaProps
      checks:
        - fields:
            type: { enum: [object, array, string, integer, number, boolean] }
            x-kubernetes-list-type: { enum: [atomic, set, map] }
            x-kubernetes-map-type: { enum: [atomic, granular] }
            x-kubernetes-preserve-unknown-fields: { enum: [true] }
        - fields:
            $ref, $schema, id, dependencies, additionalItems: { forbidden: true }
            definitions, patternProperties: { maxSize: 0 }
          message: A CRD cannot use this keyword.
          fix: Write the schema out in place, with properties or additionalProperties.
        - fields:
            uniqueItems: { forbidden: true }
          message: A CRD cannot use uniqueItems.
          fix: "Use x-kubernetes-list-type: set."

    - name: schema-list-type
      reason: Server-side apply merges a list by its type and its keys.
      each: JSONSchemaProps
      when: "'x-kubernetes-list-type' in dyn(self) || dyn(self)[?'x-kubernetes-list-map-keys'].orValue([]) != []"
      variables:
        listType: dyn(self)[?'x-kubernetes-list-type'].orValue('')
        item: "has(self.items) && type(self.items) == map ? self.items : {}"
        itemType: variables.item.?type.orValue('')
      checks:
        - require: self.?type.orValue('') == 'array'
          at: type
          message: Only an array has a list type.
          fix: Set type to array.
        - require: (variables.listType == 'map') == (dyn(self)[?'x-kubernetes-list-map-keys'].orValue([]) != [])
          at: x-kubernetes-list-map-keys
          message: x-kubernetes-list-map-keys goes with the list type map, and with no other.
          fix: Set both, or neither.
        - when: variables.listType in ['set', 'map']
          fields:
            items.nullable: { forbidden: true }
            x-kubernetes-list-map-keys: { unique: true }
        - when: variables.listType == 'set'
          variables:
            isMergedList: variables.item[?'x-kubernetes-list-type'].orValue('atomic') != 'atomic'
            isMergedObject: variables.itemType == 'object' && variables.item[?'x-kubernetes-map-type'].orValue('') != 'atomic'
          require: "!variables.isMergedList && !variables.isMergedObject"
          at: items
          message: The items of a set must be atomic.
          fix: "Use the list type map, or give the items x-kubernetes-map-type: atomic."
        - each: x-kubernetes-list-map-keys[]
          variables:
            isDeclared: variables.itemType == 'object' && variables.item.?properties[?self].hasValue()
            property: variables.item.properties[self]
            isScalar: "!(variables.property.?type.orValue('') in ['object', 'array']) && !has(variables.property.nullable)"
            isAlwaysSet: has(variables.property.default) || self in variables.item.?required.orValue([])
          require: variables.isDeclared && variables.isScalar && variables.isAlwaysSet
          message: The key ${quote(self)} must be a scalar property of the items that every item has.
          fix: Declare it in the items, not nullable, and make it required or give it a default.

    - name: schema-validation-rule
      reason: What a rule reports ends up in one line of an error.
      each: ValidationRule
      checks:
        - fields:
            reason: { enum: [FieldValueInvalid, FieldValueForbidden, FieldValueRequired, FieldValueDuplicate] }
        - each: message
          require: self.trim() != '' && !self.trim().matches('[\r\n]')
          message: The message is blank, or has a line break.
          fix: Write one line. In YAML, >- joins lines.
        - require: has(self.message) || !self.rule.trim().matches('[\r\n]')
          at: message
          message: A rule of several lines needs a message.
          fix: Add a message.

    - name: crd-ca-bundle
      reason: The server would stop serving the kind when it cannot trust the conversion webhook.
      each: CustomResourceConversion.webhook.clientConfig.caBundle
      kubernetes: ">=1.31"
      operations: [UPDATE]
      when: oldSelf == null || oldSelf.hasFormat('base64-certificate')
      fields:
        .: { format: base64-certificate }
      fix: Remove a placeholder such as Cg==, and let the certificate's controller set the field.
