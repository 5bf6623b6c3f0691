apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: registries }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: registry.k8s.io/pause:3.10 }]
  cases:
    - name: a trusted image passes
    - name: another registry is denied
      set:
        spec.containers[0].image: docker.io/library/nginx:1.27
      expect:
        - rule: trusted-registry
          path: spec.containers[0].image
    - name: the list is a parameter
      params: { allowed: [ghcr.io/] }
      expect: ["trusted-registry at spec.containers[0].image"]
