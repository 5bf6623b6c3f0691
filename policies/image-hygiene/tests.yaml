apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: image-hygiene }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec: { containers: [{ name: web, image: "nginx:1.27" }] }
  cases:
    - name: a release tag
    - name: an allowed path
      params: { allowedRegistries: [ghcr.io/acme] }
      set:
        spec.containers[0].image: ghcr.io/acme/web:1.2
    - name: a path that only starts the same
      params: { allowedRegistries: [ghcr.io/acme] }
      set:
        spec.containers[0].image: ghcr.io/acme-evil/web:1.2
      expect: ["allowed-registry at spec.containers[0].image"]
    - name: a short name is from Docker Hub
      params: { allowedRegistries: [docker.io/library/] }
    - name: a blocked tag
      params: { blockedImages: ["/nginx:1[.]1"] }
      set:
        spec.containers[0].image: nginx:1.14
      expect: ["blocked-image at spec.containers[0].image"]
    - name: latest
      set:
        spec.containers[0].image: nginx:latest
      expect: ["fixed-tag at spec.containers[0].image"]
    - name: no tag, and a port
      set:
        spec.containers[0].image: registry.example.com:5000/web
      expect: ["fixed-tag at spec.containers[0].image"]
    - name: latest with a digest
      params: { requireDigest: true }
      set:
        spec.containers[0].image: nginx:latest@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    - name: no digest
      params: { requireDigest: true }
      set:
        spec.containers[0].image: nginx:1.27
      expect: ["digest at spec.containers[0].image"]
    - name: the old registry of Kubernetes
      set:
        spec.containers[0].image: k8s.gcr.io/pause:3.2
      expect: ["frozen-registry at spec.containers[0].image"]
    - name: never pulled
      set:
        spec.containers[0].imagePullPolicy: Never
      expect: ["pull-policy at spec.containers[0].imagePullPolicy"]
    - name: not always pulled
      params: { requireAlwaysPull: true }
      expect: ["pull-policy at spec.containers[0].imagePullPolicy"]
