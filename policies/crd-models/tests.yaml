apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: crd-models }
spec:
  objects:
    crd:
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: { name: widgets.example.com }
      spec:
        versions: [{ name: v1, schema: { openAPIV3Schema: { type: object, properties: { port: { type: string } } } } }]
  cases:
    - name: a plain schema
      kubernetes: "1.16"
    - name: int-or-string
      kubernetes: "1.20"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.port: { x-kubernetes-int-or-string: true }
      expect: ["int-or-string at spec.versions[0].schema.openAPIV3Schema.properties.port.x-kubernetes-int-or-string"]
    - name: int-or-string in the values of a map
      kubernetes: "1.17"
      set:
        spec.versions[0].schema.openAPIV3Schema.additionalProperties: { x-kubernetes-int-or-string: true }
      expect:
        - int-or-string at spec.versions[0].schema.openAPIV3Schema.additionalProperties.x-kubernetes-int-or-string
    - name: int-or-string in the shared schema of v1beta1
      kubernetes: "1.18"
      set:
        apiVersion: apiextensions.k8s.io/v1beta1
        spec.validation.openAPIV3Schema.items: { x-kubernetes-int-or-string: true }
      expect: [int-or-string at spec.validation.openAPIV3Schema.items.x-kubernetes-int-or-string]
    - name: int-or-string once it is mended
      kubernetes: "1.21"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.port: { x-kubernetes-int-or-string: true }
    - name: anyOf alone
      kubernetes: "1.17"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.port.anyOf: [{ pattern: a }, { pattern: b }]
    - name: nullable
      kubernetes: "1.16"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.port.nullable: true
      expect: ["nullable at spec.versions[0].schema.openAPIV3Schema.properties.port.nullable"]
    - name: nullable once it is mended
      kubernetes: "1.17"
      set:
        spec.versions[0].schema.openAPIV3Schema.properties.port.nullable: true
