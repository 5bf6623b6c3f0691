apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: references, version: 1.1.0 }
spec:
  description: >-
    What an object names is among the manifests or the facts, or something among them creates it. Most rules only warn,
    because the other object may be created later.
  facts:
    pods: { kind: Workload, includeRequest: true }
    services: { kind: core/Service, includeRequest: true }
    configMaps: { kind: ConfigMap, includeRequest: true }
    secrets: { kind: Secret, includeRequest: true }
    accounts: { kind: ServiceAccount, includeRequest: true }
    claims: { kind: PersistentVolumeClaim, includeRequest: true }
    scalables:
      kind: [apps/Deployment, apps/StatefulSet, apps/ReplicaSet, ReplicationController]
      includeRequest: true
    roles: { kind: Role, includeRequest: true }
  variables:
    here: object.metadata.?namespace.orValue('')
  rules:
    - name: defined-once
      reason: Of two copies of an object, the one that is applied last silently wins.
      each: Object
      require: earlierCopy == ''
      at: metadata.name
      message: This object is already defined at ${earlierCopy}.
      fix: Remove one of the two, or rename it.

    - name: service-selector
      reason: A Service that selects no Pod refuses every connection.
      action: warn
      each: ServiceSpec
      when: has(self.selector) && self.type != 'ExternalName'
      variables: &selected
        pods: "facts.pods.within(variables.here).selectedBy({'matchLabels': self.selector})"
      require: variables.pods.size() > 0
      at: selector
      message: No workload in ${quote(variables.here)} has all these labels.
      fix: Copy the labels from the pod template, not from the workload's own metadata.

    - name: service-port
      reason: A Pod that lacks a named port gets no traffic for it.
      action: warn
      each: ServiceSpec
      when: has(self.selector) && self.type != 'ExternalName' && has(self.ports)
      variables:
        <<: *selected
        ports: >-
          variables.pods.map(pod, (pod.spec.?containers.orValue([]) + pod.spec.?initContainers.orValue([]))
            .map(container, container.?ports.orValue([])).flatten()).flatten()
        names: variables.ports.map(port, port.?name.orValue(''))
      checks:
        - each: ports[].targetPort
          when: type(self) == string && variables.pods.size() > 0
          require: self in variables.names
          message: The selected Pods have no port named ${quote(self)}.${didYouMean(self, variables.names)}
        # A container need not declare its ports, but one that declares some has rarely forgotten one.
        - each: ports[].targetPort
          when: type(self) == int && variables.ports.size() > 0
          require: variables.ports.exists(port, port.containerPort == self)
          message: The selected Pods do not declare port ${self}.
      fix: Set targetPort to a port of the containers.

    - name: config-map
      reason: A Pod does not start while a ConfigMap or a key that it needs is missing.
      action: warn
      each: [ConfigMapVolumeSource, ConfigMapProjection, ConfigMapEnvSource, ConfigMapKeySelector]
      # Every namespace is given these.
      when: >-
        !self.?optional.orValue(false) && has(self.name) && variables.all.creatorsOf(self.name).size() == 0 &&
        !(self.name in ['kube-root-ca.crt', 'openshift-service-ca.crt'])
      variables:
        all: facts.configMaps.within(variables.here)
        found: variables.all.get(self.name)
        keys: "[variables.found.?data, variables.found.?binaryData].map(data, data.orValue({}).map(name, name)).flatten()"
        wanted: &wanted "dyn(self).?items.orValue([dyn(self)]).map(item, item.?key.orValue('')).filter(name, name != '')"
        missing: &missing variables.wanted.filter(name, !(name in variables.keys))
      checks:
        - require: variables.found.hasValue()
          at: name
          message: There is no ConfigMap ${quote(self.name)} in ${quote(variables.here)}.${variables.all.suggest(self.name)}
        - require: "!variables.found.hasValue() || variables.missing == []"
          message: >-
            ConfigMap ${quote(self.name)} has no key
            ${quote(variables.missing[0])}.${didYouMean(variables.missing[0], variables.keys)}
      fix: &mend "Correct the name, add what is missing, or set optional: true."

    - name: secret
      reason: A Pod does not start while a Secret or a key that it needs is missing.
      action: warn
      each: [SecretVolumeSource, SecretProjection, SecretEnvSource, SecretKeySelector]
      when: "!self.?optional.orValue(false) && variables.name != '' && variables.creators.all(creator, has(creator.keys))"
      variables:
        name: dyn(self).?secretName.or(dyn(self).?name).orValue('')
        all: facts.secrets.within(variables.here)
        creators: variables.all.creatorsOf(variables.name)
        found: "variables.creators.size() > 0 && !variables.all.isKnown() ? optional.none() : variables.all.get(variables.name)"
        exists: variables.creators.size() > 0 || variables.found.hasValue()
        # The token controller fills in the keys of its own type.
        keys: >-
          variables.found.?data.orValue({}).map(name, name) + variables.creators.map(creator, creator.keys).flatten() +
          (variables.found.?type.orValue('') == 'kubernetes.io/service-account-token' ? ['ca.crt', 'namespace', 'token'] : [])
        wanted: *wanted
        missing: *missing
      checks:
        - require: variables.exists
          message: >-
            There is no Secret ${quote(variables.name)} in
            ${quote(variables.here)}.${variables.all.suggest(variables.name)}
        - require: "!variables.exists || variables.missing == []"
          message: >-
            Secret ${quote(variables.name)} has no key
            ${quote(variables.missing[0])}.${didYouMean(variables.missing[0], variables.keys)}
      fix: *mend

    - name: service-account
      reason: The server refuses a Pod whose ServiceAccount is missing.
      action: warn
      each: PodSpec.serviceAccountName
      when: self != 'default'
      variables:
        all: facts.accounts.within(variables.here)
      require: variables.all.creatorsOf(self).size() > 0 || variables.all.get(self).hasValue()
      message: There is no ServiceAccount ${quote(self)} in ${quote(variables.here)}.${variables.all.suggest(self)}
      fix: &add Correct the name, or add the object.

    - name: claim
      reason: A Pod stays Pending while a claim that it mounts is missing.
      action: warn
      each: PersistentVolumeClaimVolumeSource.claimName
      # A claim template replaces the volume of its name.
      when: >-
        enclosing.StatefulSetSpec == null ||
        !enclosing.StatefulSetSpec.?volumeClaimTemplates.orValue([]).exists(claim, claim.metadata.?name.orValue('') == enclosing.Volume.name)
      variables:
        all: facts.claims.within(variables.here)
      require: variables.all.creatorsOf(self).size() > 0 || variables.all.get(self).hasValue()
      message: There is no PersistentVolumeClaim ${quote(self)} in ${quote(variables.here)}.${variables.all.suggest(self)}
      fix: *add

    - name: ingress-backend
      reason: The ingress controller answers 503 for a backend that it cannot find.
      action: warn
      each: IngressServiceBackend
      # The AWS controller takes this for an action in an annotation.
      when: self.port.?name.orValue('') != 'use-annotation' && variables.all.creatorsOf(self.name).size() == 0
      variables:
        all: facts.services.within(variables.here)
        found: variables.all.get(self.name)
      checks:
        - require: variables.found.hasValue()
          at: name
          message: There is no Service ${quote(self.name)} in ${quote(variables.here)}.${variables.all.suggest(self.name)}
          fix: *add
        - when: variables.found.?spec.ports.hasValue()
          require: >-
            variables.found.value().spec.ports.exists(port,
              has(self.port.name) ? port.?name.orValue('') == self.port.name : port.port == self.port.?number.orValue(0))
          at: port
          message: Service ${quote(self.name)} has no such port.
          fix: Give the Service's port, not its targetPort.

    - name: scale-target
      reason: An autoscaler with no target scales nothing.
      action: warn
      each: HorizontalPodAutoscaler.spec.scaleTargetRef
      when: self.kind in ['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController']
      variables:
        all: facts.scalables.within(variables.here)
      require: variables.all.where('metadata.name', self.name).exists(target, target.kind == self.kind)
      at: name
      message: There is no ${self.kind} ${quote(self.name)} in ${quote(variables.here)}.
      fix: Correct the kind and the name.

    - name: budget-selector
      reason: A budget that selects no Pod protects none.
      action: warn
      each: PodDisruptionBudgetSpec.selector
      require: facts.pods.within(variables.here).selectedBy(self).size() > 0
      message: No workload in ${quote(variables.here)} matches this selector.
      fix: Copy the labels from the pod template.

    - name: role
      reason: A binding to a missing Role grants nothing, until anyone creates a Role of that name.
      action: warn
      each: RoleBinding.roleRef
      # The server makes this Role itself.
      when: self.kind == 'Role' && self.name != 'extension-apiserver-authentication-reader'
      variables:
        all: facts.roles.within(variables.here)
      require: variables.all.creatorsOf(self.name).size() > 0 || variables.all.get(self.name).hasValue()
      at: name
      message: There is no Role ${quote(self.name)} in ${quote(variables.here)}.${variables.all.suggest(self.name)}
      fix: *add
