apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.36"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, labels: { app: web } }
      spec: { containers: [{ name: web, image: web }] }
    quota: { apiVersion: v1, kind: ResourceQuota, metadata: { name: team }, spec: { hard: { limits.cpu: 2 } } }
    driver: { apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: { name: a }, spec: {} }
    meter: { apiVersion: example.com/v1, kind: Meter, metadata: { name: one } }
    meters:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: meters.example.com }
      spec:
        group: example.com
        scope: Namespaced
        names: { kind: Meter, plural: meters }
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  count: &count { type: integer, format: int32 }
                  total: { type: integer, format: int64 }
                  level: { type: number, format: float }
                  dials: { type: object, additionalProperties: *count }
  cases:
    - name: restarting all containers
      set:
        spec.containers[0].restartPolicy: Never
        spec.containers[0].restartPolicyRules:
          [{ action: RestartAllContainers, exitCodes: { operator: In, values: [1] } }]
    - name: restarting all containers on 1.35
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Never
        spec.containers[0].restartPolicyRules:
          [{ action: RestartAllContainers, exitCodes: { operator: In, values: [1] } }]
      expect: ["restart-all-containers at spec.containers[0].restartPolicyRules[0].action"]
    - name: rules of a main container that always restarts, on 1.35
      kubernetes: "1.35"
      set:
        spec.containers[0].restartPolicy: Always
        spec.containers[0].restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [1] } }]
    - name: rules of a sidecar
      set:
        spec.initContainers:
          - name: init
            image: init
            restartPolicy: Always
            restartPolicyRules: [{ action: RestartAllContainers, exitCodes: { operator: In, values: [1] } }]
    - name: rules of a sidecar on 1.35
      kubernetes: "1.35"
      set:
        spec.initContainers:
          - name: init
            image: init
            restartPolicy: Always
            restartPolicyRules: [{ action: Restart, exitCodes: { operator: In, values: [1] } }]
      expect: ["restart-all-containers at spec.initContainers[0].restartPolicyRules"]
    - name: a resize restarts a sidecar
      set:
        spec.initContainers:
          - name: init
            image: init
            restartPolicy: Always
            resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
    - name: a resize restarts an init container
      set:
        spec.initContainers:
          - name: init
            image: init
            resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
      expect: ["init-container-resize at spec.initContainers[0].resizePolicy[0].restartPolicy"]
    - name: a resize restarts an init container on 1.35
      kubernetes: "1.35"
      set:
        spec.initContainers:
          - name: init
            image: init
            resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
    - name: a Pod keeps the init container that a resize restarts
      was:
        spec.initContainers:
          - name: init
            image: init
            resizePolicy: [{ resourceName: memory, restartPolicy: RestartContainer }]
      set:
        metadata.labels.tier: front
    - name: a quota of requests at that of limits
      object: quota
      set:
        spec.hard["requests.cpu"]: 2000m
    - name: a quota of requests above that of limits
      object: quota
      kubernetes: "1.35"
      set:
        spec.hard["requests.cpu"]: 3
      expect: ['quota-above-limit at spec.hard["requests.cpu"]']
    - name: a bare quota above that of limits
      object: quota
      set:
        spec.hard.cpu: 3
      expect: [quota-above-limit at spec.hard.cpu]
    - name: a bare quota beside one of requests
      object: quota
      set:
        spec.hard.cpu: 3
        spec.hard["requests.cpu"]: 1
    - name: 1.34 says nothing of such a quota
      object: quota
      kubernetes: "1.34"
      set:
        spec.hard.cpu: 3
    - name: tokens in secrets
      object: driver
      set:
        spec: { tokenRequests: [{ audience: a }], serviceAccountTokenInSecrets: true }
    - name: no tokens, not even in secrets
      object: driver
      kubernetes: "1.35"
      set:
        spec.serviceAccountTokenInSecrets: false
      expect: [csi-driver at spec.serviceAccountTokenInSecrets]
    - name: tokens among the attributes of a volume
      object: driver
      kubernetes: "1.35"
      set:
        spec.tokenRequests: [{ audience: a }]
      expect: [csi-token-delivery at spec.tokenRequests]
    - name: numbers at the ends of their formats
      object: meter
      facts: [meters]
      set: { count: -2147483648, total: 9223372036854775807, level: 3.4e+38 }
    - name: numbers past the ends of their formats
      object: meter
      facts: [meters]
      set: { count: 2147483648, level: 3.5e+38 }
      expect: [range at count, range at level]
    - name: 1.35 ignores the formats of numbers
      object: meter
      facts: [meters]
      kubernetes: "1.35"
      set: { count: 2147483648 }
    - name: an update keeps a number that is past its format
      object: meter
      facts: [meters]
      was: { count: 2147483648 }
      set: { total: 1 }
      expect: [{ rule: range, path: count, action: warn }]
    - name: nine selectable fields
      object: meters
      set: &nineFields
        spec.versions[0].selectableFields:
          - jsonPath: .dials.a
          - jsonPath: .dials.b
          - jsonPath: .dials.c
          - jsonPath: .dials.d
          - jsonPath: .dials.e
          - jsonPath: .dials.f
          - jsonPath: .dials.g
          - jsonPath: .dials.h
          - jsonPath: .dials.i
      expect: ["crd-paths at spec.versions[0].selectableFields"]
    - name: an update keeps its nine selectable fields
      object: meters
      kubernetes: "1.35"
      was: *nineFields
