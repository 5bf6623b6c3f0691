apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: nginx:1.27 }]
  cases:
    - name: every kind of resource
      set:
        spec.containers[0].resources:
          {
            requests: { cpu: 100m, memory: 1Gi, example.com/gpu: 1 },
            limits: { cpu: 1, memory: 1024Mi, hugepages-2Mi: 4Mi, example.com/gpu: 1 },
            claims: [{ name: gpu }],
          }
        spec.resourceClaims: [{ name: gpu, resourceClaimTemplateName: one-gpu }]
        spec.resources: { requests: { cpu: 1 }, limits: { cpu: 2 } }
    - name: huge pages beside a request for memory
      set:
        spec.containers[0].resources: { requests: { memory: 1Gi }, limits: { hugepages-2Mi: 4Mi } }
    - name: a resource with no domain
      set:
        spec.containers[0].resources.limits: { gpu: 1 }
      expect: ["resource-amount at spec.containers[0].resources.limits.gpu"]
    - name: half a device
      set:
        spec.containers[0].resources.limits: { example.com/gpu: 0.5 }
      expect: ['resource-amount at spec.containers[0].resources.limits["example.com/gpu"]']
    - name: a part of a huge page
      set:
        spec.containers[0].resources.limits: { cpu: 1, hugepages-2Mi: 3Mi }
      expect: ["resource-amount at spec.containers[0].resources.limits.hugepages-2Mi"]
    - name: a request above its limit
      set:
        spec.containers[0].resources: { requests: { memory: 1Gi }, limits: { memory: 1G } }
      expect:
        - {
            rule: request-above-limit,
            path: "spec.containers[0].resources.requests.memory",
            message: "The request for memory, 1Gi, is above its limit of 1G.",
          }
    - name: a device with no limit
      set:
        spec.containers[0].resources.requests: { example.com/gpu: 1 }
      expect: ['overcommit at spec.containers[0].resources.requests["example.com/gpu"]']
    - name: huge pages alone
      set:
        spec.containers[0].resources.limits: { hugepages-2Mi: 4Mi }
      expect: ["huge-pages-alone at spec.containers[0].resources.limits"]
    - name: memory in thousandths
      set:
        spec.containers[0].resources.requests.memory: 512m
      expect: ["fractional-bytes at spec.containers[0].resources.requests.memory"]
    - name: a Pod with less than its containers
      set:
        spec.containers[0].resources.requests.cpu: 2
        spec.resources.requests.cpu: 1
      expect: [pod-resources at spec.resources.requests.cpu]
    - name: a claim with no source
      set:
        spec.resourceClaims: [{ name: gpu }]
      expect: ["pod-resource-claim at spec.resourceClaims[0]"]
    - name: a claim that the Pod lacks
      set:
        spec.containers[0].resources.claims: [{ name: gpu }]
      expect: ["container-resource-claim at spec.containers[0].resources.claims[0]"]
    - name: a negative request
      set:
        spec.containers[0].resources.requests.cpu: -1
      expect: ["resource-amount at spec.containers[0].resources.requests.cpu"]
    - name: claims and storage for a whole Pod
      set:
        spec.resources: { claims: [{ name: gpu }], limits: { ephemeral-storage: 1Gi } }
      expect: [pod-resources at spec.resources.claims, pod-resources at spec.resources.limits.ephemeral-storage]
    - name: a container with a higher limit than its Pod
      set:
        spec.resources: { requests: { cpu: 1 }, limits: { cpu: 1 } }
        spec.containers[0].resources: { requests: { cpu: 1 }, limits: { cpu: 2 } }
      expect: [pod-resources at spec.resources.limits.cpu]
    - name: claims of a Pod with missing, malformed and repeated names
      set:
        spec.resourceClaims[0]: { resourceClaimName: a b }
        spec.resourceClaims[1]: { name: a b, resourceClaimTemplateName: a b }
        spec.resourceClaims[2]: { name: gpu, resourceClaimName: a }
        spec.resourceClaims[3]: { name: gpu, resourceClaimName: b }
      expect:
        - pod-resource-claim at spec.resourceClaims[0].name
        - pod-resource-claim at spec.resourceClaims[0].resourceClaimName
        - pod-resource-claim at spec.resourceClaims[1].name
        - pod-resource-claim at spec.resourceClaims[1].resourceClaimTemplateName
        - pod-resource-claim at spec.resourceClaims[3].name
    - name: a malformed request of a claim, and the whole claim after it
      set:
        spec.resourceClaims: [{ name: gpu, resourceClaimName: gpu }]
        spec.containers[0].resources.claims: [{ name: gpu, request: a b }, { name: gpu }]
      expect:
        - container-resource-claim at spec.containers[0].resources.claims[0].request
        - container-resource-claim at spec.containers[0].resources.claims[1]
