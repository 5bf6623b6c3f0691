# A sample for each kind that has a retired version. One with an apiVersion is for that version alone.
kind: Deployment
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: Deployment
apiVersion: extensions/v1beta1
spec:
  rollbackTo: { revision: 1 }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: Deployment
apiVersion: apps/v1beta1
spec:
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: DaemonSet
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: ReplicaSet
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: StatefulSet
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: main, image: registry.example/web:1.4.0 }] }
---
kind: MutatingWebhookConfiguration
webhooks:
  - name: guard.example.com
    clientConfig: { service: { namespace: default, name: guard } }
    rules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
---
kind: ValidatingWebhookConfiguration
webhooks:
  - name: guard.example.com
    clientConfig: { service: { namespace: default, name: guard } }
    rules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
---
kind: ControllerRevision
revision: 1
data: { a: b }
---
kind: NetworkPolicy
spec: { podSelector: {}, ingress: [{ ports: [{ port: 80 }] }] }
---
kind: Ingress
spec:
  backend: { serviceName: fallback, servicePort: http }
  rules:
    - host: shop.example
      http:
        paths:
          - path: /
            backend: { serviceName: web, servicePort: 80 }
          - { path: /api, pathType: Prefix, backend: { resource: { apiGroup: example.com, kind: Bucket, name: api } } }
---
kind: ValidatingAdmissionPolicy
spec:
  matchConstraints:
    resourceRules: [{ apiGroups: [example.com], apiVersions: [v1], operations: [CREATE], resources: [widgets] }]
  validations: [{ expression: "true" }]
---
kind: ValidatingAdmissionPolicyBinding
spec: { policyName: sample, validationActions: [Warn] }
---
kind: ValidatingAdmissionPolicyBinding
apiVersion: admissionregistration.k8s.io/v1alpha1
spec: { policyName: sample, paramRef: { name: limits } }
---
kind: CustomResourceDefinition
metadata: { name: widgets.example.com }
spec:
  group: example.com
  names: { kind: Widget, plural: widgets }
  version: v1
  versions: [{ name: v1, served: true, storage: true }, { name: v2, served: true, storage: false }]
  subresources: { status: {} }
  additionalPrinterColumns: [{ name: Size, type: integer, JSONPath: .spec.size }]
  validation:
    openAPIV3Schema:
      properties:
        metadata: { type: object }
        spec:
          properties:
            size: { type: integer }
            parts: { items: { description: Anything. } }
---
kind: APIService
metadata: { name: v1.metrics.example.com }
spec: { group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1 }
---
kind: TokenReview
metadata: {}
spec: { token: abc }
---
kind: SubjectAccessReview
metadata: {}
spec: { group: [staff], resourceAttributes: { verb: get, resource: pods } }
---
kind: LocalSubjectAccessReview
metadata: { namespace: default }
spec: { group: [staff], resourceAttributes: { namespace: default, verb: get, resource: pods } }
---
kind: SelfSubjectAccessReview
metadata: {}
spec: { resourceAttributes: { verb: get, resource: pods } }
---
kind: SelfSubjectRulesReview
metadata: {}
spec: { namespace: default }
---
kind: HorizontalPodAutoscaler
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  maxReplicas: 5
  metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 60 } } }]
---
kind: HorizontalPodAutoscaler
apiVersion: autoscaling/v2beta1
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  maxReplicas: 5
  metrics:
    - { type: Resource, resource: { name: cpu, targetAverageUtilization: 60 } }
    - { type: Resource, resource: { name: memory, targetAverageValue: 1Gi } }
    - { type: Pods, pods: { metricName: requests, selector: { matchLabels: { a: b } }, targetAverageValue: "10" } }
    - { type: Object, object: { target: { kind: Service, name: web }, metricName: hits, targetValue: 2k } }
    - { type: External, external: { metricName: queue, metricSelector: { matchLabels: { a: b } }, targetValue: "5" } }
    - { type: External, external: { metricName: lag, targetAverageValue: "30" } }
---
kind: CronJob
spec:
  schedule: 0 6 * * *
  jobTemplate:
    spec:
      template:
        spec: { restartPolicy: Never, containers: [{ name: main, image: registry.example/report:1.4.0 }] }
---
kind: CertificateSigningRequest
spec:
  signerName: example.com/staff
  request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlISU1IQUNBUUF3RGpFTU1Bb0dBMVVFQXd3RFlXUmhNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRApRZ0FFLzBEbzNWTFd5RGVuUTd3N2tSQWlpZThoS2pjY0tDRlU0bWdnNUFUckVPQzhMMkRxMFZBU0ZGcklXOHNHCkJPeXVBOGZaN2lGVXROSDROY3A1MlJ6WWRxQUFNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJRkJ6WWROWExWMFgKb3RuK2hpYzN4cVp2bUpISVFmZnFhL25vWTRGaHpLcy9BaUVBbi9tbmdmTGlnRThKVldZR1J6RU51UHY5RDB2ZQo5VnpSdDVsWVpYSXJoY2s9Ci0tLS0tRU5EIENFUlRJRklDQVRFIFJFUVVFU1QtLS0tLQo=
---
kind: Lease
spec: { holderIdentity: a }
---
kind: EndpointSlice
addressType: IPv4
endpoints:
  - addresses: [10.1.2.3]
    topology: { kubernetes.io/hostname: node-a, topology.kubernetes.io/zone: east }
---
kind: Event
eventTime: "2030-01-01T00:00:00.000000Z"
regarding: { kind: Pod, namespace: default, name: web }
reportingController: example.com/guard
reportingInstance: guard-1
action: Start
reason: Started
type: Normal
---
kind: FlowSchema
spec: { priorityLevelConfiguration: { name: workload-low } }
---
kind: PriorityLevelConfiguration
spec: { type: Limited, limited: { assuredConcurrencyShares: 10, limitResponse: { type: Reject } } }
---
kind: PriorityLevelConfiguration
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
spec: { type: Limited, limited: { nominalConcurrencyShares: 0, limitResponse: { type: Reject } } }
---
kind: IngressClass
spec: { controller: example.com/ingress }
---
kind: IPAddress
metadata: { name: 10.200.0.1 }
spec: { parentRef: { resource: services, namespace: default, name: web } }
---
kind: ServiceCIDR
spec: { cidrs: [10.200.0.0/24] }
---
kind: RuntimeClass
handler: runsc
---
kind: PodDisruptionBudget
spec: { minAvailable: 1, selector: { matchLabels: { app: web } } }
---
kind: ClusterRole
rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
---
kind: Role
rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]
---
kind: ClusterRoleBinding
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects: [{ kind: Group, name: staff }]
---
kind: RoleBinding
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects: [{ kind: Group, name: staff }]
---
kind: RoleBinding
apiVersion: rbac.authorization.k8s.io/v1alpha1
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view }
subjects: [{ kind: User, apiVersion: rbac.authorization.k8s.io/v1alpha1, name: "*" }]
---
kind: DeviceClass
spec: { selectors: [{ cel: { expression: "device.driver == 'gpu.example.com'" } }] }
---
kind: ResourceClaim
spec: { devices: { requests: [{ name: gpu, exactly: { deviceClassName: gpu } }] } }
---
kind: ResourceClaim
apiVersion: resource.k8s.io/v1beta1
spec: { devices: { requests: [{ name: gpu, deviceClassName: gpu, count: 2 }] } }
---
kind: ResourceClaimTemplate
spec: { spec: { devices: { requests: [{ name: gpu, exactly: { deviceClassName: gpu } }] } } }
---
kind: ResourceClaimTemplate
apiVersion: resource.k8s.io/v1beta1
spec: { spec: { devices: { requests: [{ name: gpu, deviceClassName: gpu }] } } }
---
kind: ResourceSlice
spec:
  driver: gpu.example.com
  nodeName: a
  pool: { name: a, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: one, attributes: { model: { string: large } } }]
---
kind: ResourceSlice
apiVersion: resource.k8s.io/v1beta1
spec:
  driver: gpu.example.com
  nodeName: a
  pool: { name: a, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: one, basic: { attributes: { model: { string: large } } } }]
---
kind: PriorityClass
value: 100
---
kind: CSIDriver
spec: { attachRequired: false }
---
kind: StorageClass
provisioner: disk.example.com
---
kind: VolumeAttachment
spec: { attacher: disk.example.com, nodeName: a, source: { persistentVolumeName: data } }
---
kind: CSINode
spec: { drivers: [{ name: disk.example.com, nodeID: a }] }
---
kind: CSIStorageCapacity
storageClassName: fast
capacity: 1Ti
---
kind: VolumeAttributesClass
driverName: disk.example.com
parameters: { iops: "500" }
