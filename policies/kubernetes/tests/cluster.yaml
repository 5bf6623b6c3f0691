apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    namespace: { apiVersion: v1, kind: Namespace, metadata: { name: shop } }
    node:
      apiVersion: v1
      kind: Node
      metadata: { name: a }
      spec: { podCIDR: 10.1.0.0/24, taints: [{ key: spot, effect: NoSchedule }] }
    lease:
      { apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: { name: a }, spec: { leaseDurationSeconds: 15 } }
    service:
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: { name: v1.metrics.example.com }
      spec: { group: metrics.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100 }
    request:
      apiVersion: certificates.k8s.io/v1
      kind: CertificateSigningRequest
      metadata: { name: web }
      spec:
        signerName: example.com/signer
        usages: [client auth]
        request: |
          LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlHTk1FRUNBUUF3RGpFTU1Bb0dBMVVFQXd3RGQyVmlNQ293QlFZ
          REsyVndBeUVBM3U2NGN1UnJWbVg0UUhyYwp6bnVuNjlLNG1SSlgvRmlyd0ozcnNHMXlNWWlnQURBRkJnTXJaWEFEUVFESHY3anVO
          MWJ5Z2RoZXlHRzZYRGlDCmF5VlVwRXZYUkFsT05UeWRYY1U1T0JkaU9Fa1Z1VEhnOGVST0czQXVpYW81WWlmdE8ralhTT053Ulpv
          KzZpUUUKLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  cases:
    - name: Pod Security labels
      set:
        metadata.labels: { pod-security.kubernetes.io/warn: restricted, pod-security.kubernetes.io/warn-version: v1.33 }
    - name: a Node
      object: node
    - name: a Lease
      object: lease
    - name: an APIService
      object: service
    - name: a signing request
      object: request
    - name: a finalizer with no domain
      set:
        spec.finalizers: [cleanup]
      expect: ["namespace-finalizers at spec.finalizers[0]"]
    - name: an unknown level
      set:
        metadata.labels: { pod-security.kubernetes.io/enforce: strict }
      expect: ['pod-security-labels at metadata.labels["pod-security.kubernetes.io/enforce"]']
    - name: a version with no v
      set:
        metadata.labels: { pod-security.kubernetes.io/enforce-version: "1.33" }
      expect: ['pod-security-labels at metadata.labels["pod-security.kubernetes.io/enforce-version"]']
    - name: a taint with no effect
      object: node
      set:
        spec.taints: [{ key: spot }]
      expect: ["node at spec.taints[0].effect"]
    - name: an external ID
      object: node
      set:
        spec.externalID: a
      expect: [retired-node-field at spec.externalID]
    - name: a lease of no time
      object: lease
      set:
        spec.leaseDurationSeconds: 0
      expect: [lease at spec.leaseDurationSeconds]
    - name: a name with no version
      object: service
      set:
        metadata.name: metrics.example.com
      expect: [api-service at metadata.name]
    - name: a request that is not PEM
      object: request
      set:
        spec.request: AAAA
      expect: [signing-request at spec.request]
    - name: a bad range is applied beside the node's own
      object: node
      was: {}
      set: { spec.podCIDRs: [wide] }
      expect:
        - node at spec.podCIDR
        - node at spec.podCIDR
        - node at spec.podCIDR
    - name: malformed taints
      object: node
      set:
        spec.taints[1]: { key: spot, effect: NoSchedule }
        spec.taints[2]: { effect: NoSchedule }
        spec.taints[3]: { key: a b, value: a b, effect: Evict }
      expect:
        - node at spec.taints[1].key
        - node at spec.taints[2].key
        - node at spec.taints[3].effect
        - node at spec.taints[3].key
        - node at spec.taints[3].value
    - name: amounts of a node that are negative or fractions
      object: node
      set:
        status: { capacity: { cpu: -1, pods: 1500m }, allocatable: { cpu: -1 } }
      expect:
        - node at status.allocatable.cpu
        - node at status.capacity.cpu
        - node at status.capacity.pods
    - name: other IDs for a node
      object: node
      was:
        spec.providerID: cloud://a
      set:
        spec.providerID: cloud://b
        spec.externalID: b
      expect:
        - node at spec.externalID
        - retired-node-field at spec.externalID
        - node at spec.providerID
    - name: negative transitions
      object: lease
      set:
        spec.leaseTransitions: -1
      expect: [lease at spec.leaseTransitions]
    - name: an empty APIService
      object: service
      set:
        metadata.name: "."
        spec: { service: { port: 0 } }
      expect:
        - api-service at spec.version
        - api-service at spec.groupPriorityMinimum
        - api-service at spec.versionPriority
        - api-service at spec.group
        - api-service at spec.service.name
        - api-service at spec.service.namespace
        - api-service at spec.service.port
    - name: an APIService with malformed names and high numbers
      object: service
      set:
        metadata.name: V1.a_b
        spec: { group: a_b, version: V1, groupPriorityMinimum: 20001, versionPriority: 1001 }
        spec.service: { namespace: a, name: a, port: 65536 }
      expect:
        - api-service at spec.group
        - api-service at spec.groupPriorityMinimum
        - api-service at spec.service.port
        - api-service at spec.version
        - api-service at spec.versionPriority
    - name: a local APIService with TLS settings and negative priorities
      object: service
      set:
        spec.groupPriorityMinimum: -1
        spec.versionPriority: -1
        spec.caBundle: AA==
      expect:
        - api-service at spec.caBundle
        - api-service at spec.groupPriorityMinimum
        - api-service at spec.versionPriority
    - name: a local APIService that skips TLS
      object: service
      set:
        spec.insecureSkipTLSVerify: true
      expect: [api-service at spec.insecureSkipTLSVerify]
    - name: a CA that is never used
      object: service
      set:
        spec.service: { namespace: a, name: a }
        spec.caBundle: AA==
        spec.insecureSkipTLSVerify: true
      expect: [api-service at spec]
    - name: an APIService with generateName
      object: service
      set:
        metadata.generateName: v1-
      expect: [api-service at metadata.generateName]
    - name: an empty signing request
      object: request
      set:
        spec: { expirationSeconds: 599 }
      expect:
        - signing-request at spec.request
        - signing-request at spec.signerName
        - signing-request at spec.usages
        - signing-request at spec.expirationSeconds
    - name: a signer with no domain, and wrong usages
      object: request
      set:
        spec.signerName: signer
        spec.usages: [client auth, client auth, login]
      expect:
        - signing-request at spec.signerName
        - signing-request at spec.usages[1]
        - signing-request at spec.usages[2]
    - name: the legacy signer
      object: request
      set:
        spec.signerName: kubernetes.io/legacy-unknown
      expect: [signing-request at spec.signerName]
