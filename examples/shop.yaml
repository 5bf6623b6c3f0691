apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop }
    spec:
      containers:
        - name: web
          image: ghcr.io/example/shop:1.4.2
          ports:
            - { name: storefront-public, containerPort: 8080 }
          env:
            - { name: DEBUG, value: off }
          securityContext:
            privileged: true
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  selector: { app: shop }
  ports:
    - { port: 80, targetPort: 8080 }
