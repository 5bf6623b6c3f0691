# Try it with: kubeverdict check examples/shop.yaml --policy examples/admission-policy.yaml
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: pinned-images
spec:
  matchConstraints:
    resourceRules:
      - apiGroups: [apps]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [deployments]
  variables:
    - name: containers
      expression: object.spec.template.spec.containers + object.spec.template.spec.?initContainers.orValue([])
  validations:
    - expression: variables.containers.all(c, c.image.matches('@sha256:[0-9a-f]+$'))
      message: Pin each image by its digest.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: pinned-images
spec:
  policyName: pinned-images
  validationActions: [Warn]
