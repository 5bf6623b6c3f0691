apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: flow-schema
      reason: A request goes to the priority level of the first schema that matches it.
      each: FlowSchemaSpec
      checks:
        - fields:
            matchingPrecedence: { min: 1, max: 10000 }
            priorityLevelConfiguration.name: { required: true, format: dns-subdomain }
            distinguisherMethod.type: { required: true, enum: [ByUser, ByNamespace] }
            rules[]: { atLeastOne: [resourceRules, nonResourceRules] }
            rules[].subjects: { required: true }
        - require: self.matchingPrecedence != 1 || object.metadata.?name.orValue('') == 'exempt'
          at: matchingPrecedence
          message: The precedence 1 is kept for the schema named exempt.
          fix: Use 2 or more.

    - name: flow-subject
      reason: The kind of a subject says which of its fields is read.
      each: flowcontrol.apiserver.k8s.io/Subject
      checks:
        - fields:
            .: { atMostOne: [user, group, serviceAccount] }
            kind: { required: true, enum: [User, Group, ServiceAccount] }
            user.name, group.name: { required: true }
            serviceAccount.namespace: { required: true, format: dns-label }
        - each: serviceAccount
          when: self.name != '*'
          fields:
            name: { required: true, format: dns-subdomain }
        - variables:
            hasField: "{'User': has(self.user), 'Group': has(self.group), 'ServiceAccount': has(self.serviceAccount)}"
          require: variables.hasField[?self.kind].orValue(true)
          message: A subject of the kind ${self.kind} needs the field of that name.
          fix: Add the field, or correct the kind.

    - name: flow-rule
      reason: A wildcard covers what is listed beside it.
      each: PolicyRulesWithSubjects
      checks:
        - fields:
            resourceRules[].verbs, resourceRules[].apiGroups, resourceRules[].resources: { required: true }
            nonResourceRules[].verbs, nonResourceRules[].nonResourceURLs: { required: true }
            resourceRules[].verbs[], nonResourceRules[].verbs[]:
              enum: [get, list, watch, create, update, patch, delete, deletecollection, proxy, "*"]
            nonResourceRules[].nonResourceURLs[]: { pattern: '^(\*|/|(/[^/ *]+)*/([^/ *]+/?|\*))$' }
        - each:
            [
              "resourceRules[].verbs",
              "resourceRules[].apiGroups",
              "resourceRules[].resources",
              "resourceRules[].namespaces",
              "nonResourceRules[].verbs",
              "nonResourceRules[].nonResourceURLs",
            ]
          require: self.size() <= 1 || !('*' in self)
          message: With * in ${key}, nothing else can be listed.
          fix: Keep * alone, or remove it.
        - each: resourceRules[].namespaces[]
          when: self != '*'
          fields:
            .: { format: dns-label }
        - each: resourceRules[]
          require: has(self.clusterScope) || self.?namespaces.orValue([]).size() > 0
          at: namespaces
          message: The rule matches no request.
          fix: List namespaces, or set clusterScope to true.

    - name: priority-level
      reason: A level either limits its requests or is exempt.
      each: PriorityLevelConfigurationSpec
      checks:
        - fields:
            type: { required: true, enum: [Limited, Exempt] }
            limited.nominalConcurrencyShares, limited.borrowingLimitPercent, exempt.nominalConcurrencyShares: { min: 0 }
            limited.lendablePercent, exempt.lendablePercent: { min: 0, max: 100 }
        - when: self.type == 'Limited'
          fields:
            limited: { required: true }
            exempt: { forbidden: true }
        - when: self.type == 'Exempt'
          fields:
            limited: { forbidden: true }
        - require: (self.type == 'Exempt') == (object.metadata.?name.orValue('') == 'exempt')
          at: type
          message: The level named exempt is the only one of the type Exempt.
          fix: Use the type Limited.

    - name: limit-response
      reason: Each flow is dealt a hand of queues from 60 bits of its hash.
      each: LimitResponse
      checks:
        - fields:
            type: { required: true, enum: [Queue, Reject] }
            queuing.queues: { min: 1, max: 10000000 }
            queuing.handSize, queuing.queueLengthLimit: { min: 1 }
        - require: has(self.queuing) == (self.type == 'Queue')
          at: queuing
          message: queuing goes with the type Queue, and with no other.
          fix: Set both, or neither.
        - each: queuing
          when: self.queues > 0 && self.queues <= 10000000 && self.handSize > 0
          variables:
            mostByHandSize: "[10000000, 10000000, 1048576, 32768, 4096, 1024, 380, 181, 101, 64, 43, 32, 24, 19, 16]"
            mostQueues: variables.mostByHandSize[?(self.handSize - 1)].orValue(0)
          require: self.handSize <= self.queues && self.queues <= variables.mostQueues
          at: handSize
          message: A hand of ${self.handSize} cannot be dealt from ${self.queues} queues.
          fix: Keep handSize at most queues, and queues to the power of handSize at most 2^60.

    - name: mandatory-flow-schema
      reason: Every request must match a schema, and those of administrators must never wait.
      each: FlowSchemaSpec
      when: object.metadata.?name.orValue('') in ['exempt', 'catch-all']
      variables:
        isExempt: object.metadata.name == 'exempt'
        groups: "variables.isExempt ? ['system:masters'] : ['system:unauthenticated', 'system:authenticated']"
        all: dyn(['*'])
        everything: >-
          {'subjects': dyn(variables.groups.map(name, {'kind': dyn('Group'), 'group': dyn({'name': name})})),
           'resourceRules': dyn([{'verbs': variables.all, 'apiGroups': variables.all, 'resources': variables.all,
                                  'namespaces': variables.all, 'clusterScope': dyn(true)}]),
           'nonResourceRules': dyn([{'verbs': variables.all, 'nonResourceURLs': variables.all}])}
      checks:
        - require: self.priorityLevelConfiguration.name == object.metadata.name
          at: priorityLevelConfiguration.name
        - require: "self.matchingPrecedence == (variables.isExempt ? 1 : 10000)"
          at: matchingPrecedence
        - require: "self.?distinguisherMethod.?type.orValue('') == (variables.isExempt ? '' : 'ByUser')"
          at: distinguisherMethod
        - require: dyn(self.?rules.orValue([])) == [variables.everything]
          at: rules
      message: The spec of the schema named ${object.metadata.name} is fixed.
      fix: Give your schema another name.

    - name: mandatory-priority-level
      reason: Requests that no other schema matches must get a small share, and no queue.
      each: PriorityLevelConfigurationSpec.limited
      when: object.metadata.?name.orValue('') == 'catch-all'
      fields:
        nominalConcurrencyShares: { enum: [5] }
        lendablePercent: { enum: [0] }
        borrowingLimitPercent: { forbidden: true }
        limitResponse.type: { enum: [Reject] }
      message: The spec of the level named catch-all is fixed.
      fix: Give your level another name.
