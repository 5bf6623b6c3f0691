apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    event:
      apiVersion: v1
      kind: Event
      metadata: { name: web.1 }
      involvedObject: { kind: Pod, namespace: default, name: web }
    structured:
      apiVersion: events.k8s.io/v1
      kind: Event
      metadata: { name: web.2 }
      eventTime: "2030-01-01T00:00:00.000000Z"
      type: Normal
      action: Pull
      reason: Pulled
      reportingController: example.com/agent
      reportingInstance: a
  cases:
    - name: an event
    - name: a structured event
      object: structured
    - name: an event in another namespace
      set:
        involvedObject.namespace: shop
      expect: [event]
    - name: no action
      object: structured
      set:
        action: null
      expect: [structured-event]
