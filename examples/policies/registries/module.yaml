apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: registries, version: 1.2.0 }
spec:
  description: Images come from registries that we trust.
  params:
    allowed: { type: array, items: { type: string }, default: [registry.k8s.io/] }
  rules:
    - name: trusted-registry
      reason: Only images in our own registries have been scanned.
      each: Container
      require: params.allowed.exists(prefix, self.image.startsWith(prefix))
      at: image
      message: ${quote(self.image)} is not from a trusted registry.
      fix: Mirror the image to ${params.allowed.join(' or ')}.
