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
      expect: [namespace-finalizers]
    - name: an unknown level
      set:
        metadata.labels: { pod-security.kubernetes.io/enforce: strict }
      expect: [pod-security-labels]
    - name: a version with no v
      set:
        metadata.labels: { pod-security.kubernetes.io/enforce-version: "1.33" }
      expect: [pod-security-labels]
    - name: a taint with no effect
      object: node
      set:
        spec.taints: [{ key: spot }]
      expect: [node]
    - name: an external ID
      object: node
      set:
        spec.externalID: a
      expect: [retired-node-field]
    - name: a lease of no time
      object: lease
      set:
        spec.leaseDurationSeconds: 0
      expect: [lease]
    - name: a name with no version
      object: service
      set:
        metadata.name: metrics.example.com
      expect: [api-service]
    - name: a request that is not PEM
      object: request
      set:
        spec.request: AAAA
      expect: [signing-request]
    - name: a bad range is applied beside the node's own
      object: node
      was: {}
      set: { spec.podCIDRs: [wide] }
      expect: [node, node, node]
