apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    schema:
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata: { name: batch }
      spec:
        priorityLevelConfiguration: { name: batch }
        rules:
          - subjects: [{ kind: ServiceAccount, serviceAccount: { namespace: batch, name: "*" } }]
            resourceRules: [{ verbs: [list], apiGroups: [""], resources: [pods], namespaces: ["*"] }]
            nonResourceRules: [{ verbs: [get], nonResourceURLs: [/healthz/*] }]
    level:
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: { name: batch }
      spec: { type: Limited, limited: { limitResponse: { type: Queue, queuing: {} } } }
  cases:
    - name: a FlowSchema
    - name: a priority level
      object: level
    - name: the first precedence
      set:
        spec.matchingPrecedence: 1
      expect: [flow-schema at spec.matchingPrecedence]
    - name: a kind without its field
      set:
        spec.rules[0].subjects[0].kind: User
      expect: ["flow-subject at spec.rules[0].subjects[0]"]
    - name: no namespaces
      set:
        spec.rules[0].resourceRules[0].namespaces: null
      expect: ["flow-rule at spec.rules[0].resourceRules[0].namespaces"]
    - name: a second exempt level
      object: level
      set:
        spec: { type: Exempt }
      expect: [priority-level at spec.type]
    - name: a hand that is too large
      object: level
      set:
        spec.limited.limitResponse.queuing: { queues: 128, handSize: 9 }
      expect: [limit-response at spec.limited.limitResponse.queuing.handSize]
    - name: a schema with empty parts
      set:
        spec: { matchingPrecedence: -1, distinguisherMethod: {}, rules: [{}] }
      expect:
        - flow-schema at spec.priorityLevelConfiguration.name
        - flow-schema at spec.distinguisherMethod.type
        - flow-schema at spec.matchingPrecedence
        - flow-schema at spec.rules[0]
        - flow-schema at spec.rules[0].subjects
    - name: a schema with malformed parts
      set:
        spec.matchingPrecedence: 10001
        spec.priorityLevelConfiguration.name: a b
        spec.distinguisherMethod.type: ByGroup
      expect:
        - flow-schema at spec.distinguisherMethod.type
        - flow-schema at spec.matchingPrecedence
        - flow-schema at spec.priorityLevelConfiguration.name
    - name: subjects with no kind or no name
      set:
        spec.rules[0].subjects:
          - {}
          - { kind: User, user: {} }
          - { kind: Group, group: {} }
          - { kind: ServiceAccount, serviceAccount: {} }
      expect:
        - flow-subject at spec.rules[0].subjects[0].kind
        - flow-subject at spec.rules[0].subjects[1].user.name
        - flow-subject at spec.rules[0].subjects[2].group.name
        - flow-subject at spec.rules[0].subjects[3].serviceAccount.namespace
        - flow-subject at spec.rules[0].subjects[3].serviceAccount.name
    - name: malformed subjects
      set:
        spec.rules[0].subjects[0].serviceAccount: { namespace: a b, name: a b }
        spec.rules[0].subjects[1]: { kind: Robot }
        spec.rules[0].subjects[2]: { kind: User, user: { name: a }, group: { name: a } }
      expect:
        - flow-subject at spec.rules[0].subjects[0].serviceAccount.name
        - flow-subject at spec.rules[0].subjects[0].serviceAccount.namespace
        - flow-subject at spec.rules[0].subjects[1].kind
        - flow-subject at spec.rules[0].subjects[2]
    - name: empty rules
      set:
        spec.rules[0].resourceRules: [{ clusterScope: true }]
        spec.rules[0].nonResourceRules: [{}]
      expect:
        - flow-rule at spec.rules[0].nonResourceRules[0].verbs
        - flow-rule at spec.rules[0].nonResourceRules[0].nonResourceURLs
        - flow-rule at spec.rules[0].resourceRules[0].verbs
        - flow-rule at spec.rules[0].resourceRules[0].apiGroups
        - flow-rule at spec.rules[0].resourceRules[0].resources
    - name: malformed rules
      set:
        spec.rules[0].resourceRules: [{ verbs: [read], apiGroups: ["*", apps], resources: [pods], namespaces: [a b] }]
        spec.rules[0].nonResourceRules: [{ verbs: [read], nonResourceURLs: [healthz] }]
      expect:
        - flow-rule at spec.rules[0].nonResourceRules[0].nonResourceURLs[0]
        - flow-rule at spec.rules[0].nonResourceRules[0].verbs[0]
        - flow-rule at spec.rules[0].resourceRules[0].apiGroups
        - flow-rule at spec.rules[0].resourceRules[0].namespaces[0]
        - flow-rule at spec.rules[0].resourceRules[0].verbs[0]
    - name: a level with no type
      object: level
      set:
        spec: {}
      expect: [priority-level at spec.type]
    - name: a level of an unknown type
      object: level
      set:
        spec: { type: Open }
      expect: [priority-level at spec.type]
    - name: a limited level with the settings of an exempt one
      object: level
      set:
        spec: { type: Limited, exempt: {} }
      expect: [priority-level at spec.limited, priority-level at spec.exempt]
    - name: negative shares and queues
      object: level
      set:
        spec.limited: { nominalConcurrencyShares: -1, borrowingLimitPercent: -1, lendablePercent: -1 }
        spec.limited.limitResponse: { type: Queue, queuing: { queues: -1, handSize: -1, queueLengthLimit: -1 } }
      expect:
        - priority-level at spec.limited.borrowingLimitPercent
        - priority-level at spec.limited.lendablePercent
        - limit-response at spec.limited.limitResponse.queuing.handSize
        - limit-response at spec.limited.limitResponse.queuing.queueLengthLimit
        - limit-response at spec.limited.limitResponse.queuing.queues
        - priority-level at spec.limited.nominalConcurrencyShares
    - name: too much to lend, and too many queues
      object: level
      set:
        spec.limited.lendablePercent: 101
        spec.limited.limitResponse.queuing: { queues: 10000001, handSize: 1 }
      expect:
        - priority-level at spec.limited.lendablePercent
        - limit-response at spec.limited.limitResponse.queuing.queues
    - name: an exempt level with limits and negative shares
      object: level
      set:
        metadata.name: exempt
        spec.type: Exempt
        spec.exempt: { nominalConcurrencyShares: -1, lendablePercent: -1 }
      expect:
        - priority-level at spec.exempt.lendablePercent
        - priority-level at spec.exempt.nominalConcurrencyShares
        - priority-level at spec.limited
    - name: an exempt level that lends too much
      object: level
      set:
        metadata.name: exempt
        spec: { type: Exempt, exempt: { lendablePercent: 101 } }
      expect: [priority-level at spec.exempt.lendablePercent]
    - name: a response with no type
      object: level
      set:
        spec.limited.limitResponse: {}
      expect: [limit-response at spec.limited.limitResponse.type]
    - name: an unknown response
      object: level
      set:
        spec.limited.limitResponse: { type: Drop }
      expect: [limit-response at spec.limited.limitResponse.type]
    - name: queues for a level that rejects
      object: level
      set:
        spec.limited.limitResponse.type: Reject
      expect: [limit-response at spec.limited.limitResponse.queuing]
