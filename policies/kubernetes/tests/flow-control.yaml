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
      expect: [flow-schema]
    - name: a kind without its field
      set:
        spec.rules[0].subjects[0].kind: User
      expect: [flow-subject]
    - name: no namespaces
      set:
        spec.rules[0].resourceRules[0].namespaces: null
      expect: [flow-rule]
    - name: a second exempt level
      object: level
      set:
        spec: { type: Exempt }
      expect: [priority-level]
    - name: a hand that is too large
      object: level
      set:
        spec.limited.limitResponse.queuing: { queues: 128, handSize: 9 }
      expect: [limit-response]
