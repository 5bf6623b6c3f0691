apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: env-name
      reason: The runtime joins a name and its value with =.
      each: [EnvVar.name, EnvFromSource.prefix]
      checks:
        - kubernetes: <1.32
          fields:
            .: { required: true, format: plain-env-name }
        - kubernetes: ">=1.32"
          fields:
            .: { required: true, format: env-name }

    - name: env-source
      reason: A variable gets its value from one place.
      each: EnvVar.valueFrom
      checks:
        - fields:
            .: { exactlyOne: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef] }
        - require: "!has(enclosing.EnvVar.value)"
          message: ${quote(enclosing.EnvVar.name)} has both value and valueFrom.
          fix: Keep only one of them.

    - name: env-key
      reason: No ConfigMap or Secret can have another kind of name or key.
      each: [ConfigMapKeySelector, SecretKeySelector]
      fields:
        name: { required: true, format: dns-subdomain }
        key: { required: true, format: config-key }

    - name: env-file
      reason: An init container writes the file, to a volume that it shares.
      each: FileKeySelector
      checks:
        - fields:
            key: { required: true, format: env-name }
            path: { required: true, format: descending-path }
        - require: enclosing.PodSpec.?volumes.orValue([]).exists(v, v.name == self.volumeName && has(v.emptyDir))
          at: volumeName
          message: The Pod has no emptyDir volume named ${quote(self.volumeName)}.
          fix: Add one, or correct the name.

    - name: env-from
      reason: Each entry reads one ConfigMap or one Secret.
      each: EnvFromSource
      fields:
        .: { exactlyOne: [configMapRef, secretRef] }
        configMapRef.name, secretRef.name: { required: true, format: dns-subdomain-prefix }

    - name: repeated-env
      reason: The last value wins, and kubectl apply may drop either.
      action: warn
      each: Container.env
      checks:
        - each: "[]"
          variables:
            reference: "'$(' + self.name + ')'"
            # As PATH=$(PATH):/opt does.
            buildsOnEarlier: self.value.contains(variables.reference) && self.value != variables.reference
          when: "!self.?value.orValue('').contains('$(') || !variables.buildsOnEarlier"
          uniqueBy: self.name
          at: name
          message: ${quote(self.name)} is set twice, and hides its earlier value.
          fix: Remove one of the two.

    - name: field-ref
      reason: The kubelet hands a container only some fields of its Pod.
      each: ObjectFieldSelector
      variables:
        inVolume: enclosing.Volume != null
        fields: >-
          ['metadata.name', 'metadata.namespace', 'metadata.uid'] + (variables.inVolume
            ? ['metadata.labels', 'metadata.annotations']
            : ['spec.nodeName', 'spec.serviceAccountName', 'status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'])
        # metadata.labels['app'] has the parts metadata.labels and app'].
        parts: self.fieldPath.split("['", 2)
        hasKey: variables.parts.size() == 2 && variables.parts[1].endsWith("']")
        mapKey: variables.parts[1].substring(0, variables.parts[1].size() - 2)
        isLabel: variables.hasKey && variables.parts[0] == 'metadata.labels' && variables.mapKey.hasFormat('qualified-name')
        isAnnotation: variables.hasKey && variables.parts[0] == 'metadata.annotations' && variables.mapKey.hasFormat('annotation-key')
        isOldNodeName: self.fieldPath == 'spec.host' && !variables.inVolume
      checks:
        - fields:
            apiVersion: { enum: [v1] }
        - require: self.fieldPath in variables.fields || variables.isLabel || variables.isAnnotation || variables.isOldNodeName
          at: fieldPath
          message: ${quote(self.fieldPath)} cannot be read here.${didYouMean(self.fieldPath, variables.fields)}
          fix: Use ${variables.fields.join(', ')}, metadata.labels['KEY'] or metadata.annotations['KEY'].

    - name: resource-field-ref
      reason: The kubelet hands a container only some of its resources, in some units.
      each: ResourceFieldSelector
      checks:
        - require: self.resource.matches('^(limits|requests)[.](cpu$|memory$|ephemeral-storage$|hugepages-)')
          at: resource
          message: ${quote(self.resource)} cannot be read here.
          fix: Write limits. or requests., and then cpu, memory, ephemeral-storage or hugepages-SIZE.
        - when: enclosing.Volume != null
          fields:
            containerName: { required: true }
        - when: self.divisor != '0' && self.resource.endsWith('.cpu')
          fields:
            divisor: { enum: ["1", 1m] }
        - when: self.divisor != '0' && !self.resource.endsWith('.cpu')
          fields:
            divisor: { enum: ["1", 1k, 1M, 1G, 1T, 1P, 1E, 1Ki, 1Mi, 1Gi, 1Ti, 1Pi, 1Ei] }
