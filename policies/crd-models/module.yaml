apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: crd-models, version: 1.0.0 }
spec:
  description: CRDs that a server accepts and cannot build its OpenAPI models from.
  embeds:
    # Where v1beta1 has the schema that all versions share.
    - { kind: CustomResourceDefinition, at: spec.validation.openAPIV3Schema, type: JSONSchemaProps }
  rules:
    - name: int-or-string
      reason: >-
        These servers turn the extension into an anyOf that their own parser refuses. Server-side apply then knows no
        schema for the whole kind, so two managers of one list conflict where they should merge.
      action: warn
      each: JSONSchemaProps
      kubernetes: ">=1.16 <1.21"
      require: "!self[?'x-kubernetes-int-or-string'].orValue(false)"
      at: x-kubernetes-int-or-string
      message: Kubernetes 1.${release} cannot build a model of a kind that has an int-or-string field.
      fix: Give the field one type, or upgrade to 1.21.

    - name: nullable
      reason: This server leaves nullable in a schema, where its own parser refuses it.
      action: warn
      each: JSONSchemaProps
      kubernetes: "1.16"
      require: "!self.?nullable.orValue(false)"
      at: nullable
      message: Kubernetes 1.16 cannot build a model of a kind that has a nullable field.
      fix: Remove nullable, or upgrade to 1.17.
