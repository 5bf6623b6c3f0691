apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: workload-kinds, version: 1.0.0 }
spec:
  description: Where well-known custom kinds hold a pod template. This holds whichever modules are chosen.
  embeds:
    - { kind: argoproj.io/Rollout, at: spec.template, verbatim: true }
    # Knative names containers and ports itself, and OpenShift fills in images.
    - { kind: serving.knative.dev/Service, at: spec.template }
    - { kind: serving.knative.dev/Configuration, at: spec.template }
    - { kind: apps.openshift.io/DeploymentConfig, at: spec.template }
