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
      expect: [event at involvedObject.namespace]
    - name: no action
      object: structured
      set:
        action: null
      expect: [structured-event at action]
    - name: a timed event that says nothing else
      set:
        eventTime: "2030-01-01T00:00:00.000000Z"
      expect:
        - event at reportingComponent
        - event at reportingInstance
        - event at action
        - event at reason
    - name: a timed event with long texts
      set:
        eventTime: "2030-01-01T00:00:00.000000Z"
        reportingComponent: a b
        reportingInstance: a
        action: a
        reason: a
        message: a
      repeat:
        reportingInstance: 129
        action: 129
        reason: 129
        message: 1025
      expect:
        - event at action
        - event at message
        - event at reason
        - event at reportingComponent
        - event at reportingInstance
    - name: a structured event with no time or type
      object: structured
      set:
        eventTime: null
        type: null
      expect: [structured-event at eventTime, structured-event at type]
    - name: a structured event with no reporter or reason, and an empty series
      object: structured
      set:
        reportingController: null
        reportingInstance: null
        reason: null
        series: {}
      expect:
        - structured-event at reportingController
        - structured-event at reportingInstance
        - structured-event at reason
        - structured-event at series.lastObservedTime
        - structured-event at series.count
    - name: a structured event with malformed and long parts
      object: structured
      set:
        type: Error
        reportingController: a b
        series: { count: 1, lastObservedTime: "2030-01-01T00:00:00.000000Z" }
      repeat:
        reportingInstance: 129
        action: 33
        reason: 22
      expect:
        - structured-event at action
        - structured-event at reason
        - structured-event at reportingController
        - structured-event at reportingInstance
        - structured-event at series.count
        - structured-event at type
    - name: a long note
      object: structured
      set:
        note: a
      repeat:
        note: 1025
      expect: [structured-event at note]
    - name: the older API's count
      object: structured
      set:
        deprecatedCount: 1
      expect: [structured-event at deprecatedCount]
    - name: the older API's first time
      object: structured
      set:
        deprecatedFirstTimestamp: "2030-01-01T00:00:00Z"
      expect: [structured-event at deprecatedFirstTimestamp]
    - name: the older API's last time
      object: structured
      set:
        deprecatedLastTimestamp: "2030-01-01T00:00:00Z"
      expect: [structured-event at deprecatedLastTimestamp]
    - name: the older API's source
      object: structured
      set:
        deprecatedSource: { host: a }
      expect: [structured-event at deprecatedSource]
    - name: an event about no namespace, kept in another
      object: structured
      set:
        metadata.namespace: kube-public
      expect: [structured-event at regarding.namespace]
    - name: another reason for an event
      object: structured
      was: {}
      set:
        reason: Failed
      expect: [structured-event at reason]
