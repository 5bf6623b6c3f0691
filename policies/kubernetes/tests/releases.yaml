apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    budget: { apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: { name: web }, spec: { minAvailable: 1 } }
  cases:
    - name: a removed version
      set:
        apiVersion: policy/v1beta1
      expect: [{ rule: removed-api, path: apiVersion, message: was removed in Kubernetes 1.25. }]
    - name: the same version when it was deprecated
      kubernetes: "1.21"
      skipped: [kubernetes]
      set:
        apiVersion: policy/v1beta1
      expect: [deprecated-api at apiVersion]
    - name: a version that is too new
      kubernetes: "1.20"
      expect: [api-not-served at apiVersion]
    - name: a kind with no successor
      set:
        apiVersion: policy/v1beta1
        kind: PodSecurityPolicy
      expect: [removed-api at apiVersion]
    - name: a misspelt kind
      set:
        apiVersion: apps/v1
        kind: Deploymnet
      expect: [{ rule: unknown-kind, path: kind, message: 'Did you mean "Deployment"?' }]
    - name: an unknown kind for a release past the schemas
      kubernetes: "1.40"
      skipped: [kubernetes]
      set:
        kind: Newcomer
      expect: [{ rule: unknown-kind, path: kind, action: warn }]
    - name: a kind in the wrong group
      set:
        apiVersion: v1
      expect: [unknown-api-version at apiVersion]
    - name: a misspelt group
      set:
        apiVersion: polcy/v1
      expect: [unknown-api-version at apiVersion]
    - name: a version that needs a flag
      object:
        {
          apiVersion: storage.k8s.io/v1beta1,
          kind: VolumeAttributesClass,
          metadata: { name: a },
          driverName: a,
          parameters: { a: b },
        }
      kubernetes: "1.33"
      expect: [opt-in-api at apiVersion]
    - name: an unknown field for a release past the schemas
      kubernetes: "1.40"
      set:
        spec.newcomer: 1
      expect: [{ rule: unknown-field, path: spec.newcomer, action: warn }]
    - name: a field that is too new
      object:
        {
          apiVersion: v1,
          kind: Service,
          metadata: { name: a },
          spec: { clusterIP: None, trafficDistribution: PreferClose },
        }
      kubernetes: "1.29"
      expect: [field-not-served at spec.trafficDistribution, feature-gate at spec.trafficDistribution]
    - name: a version that 1.36 adds, on 1.35
      object:
        {
          apiVersion: admissionregistration.k8s.io/v1,
          kind: MutatingAdmissionPolicyBinding,
          metadata: { name: a },
          spec: { policyName: a },
        }
      kubernetes: "1.35"
      expect: [{ rule: api-not-served, path: apiVersion, message: it needs 1.36 }]
    - name: an alpha version that 1.35 removes
      object:
        {
          apiVersion: storage.k8s.io/v1alpha1,
          kind: VolumeAttributesClass,
          metadata: { name: a },
          driverName: a,
          parameters: { a: b },
        }
      kubernetes: "1.35"
      expect: [{ rule: removed-api, path: apiVersion, message: was removed in Kubernetes 1.35 }]
    - name: a kind that only 1.35 has
      object: { apiVersion: scheduling.k8s.io/v1alpha1, kind: Workload, metadata: { name: a } }
      kubernetes: "1.35"
      expect: [opt-in-api at apiVersion]
