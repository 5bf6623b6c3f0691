apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: kubernetes, version: 1.0.0 }
spec:
  description: What the API server of the target release refuses, or warns about.
