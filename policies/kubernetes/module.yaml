apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: kubernetes, version: 1.1.0 }
spec:
  description: What the API server of the target release refuses, or warns about.
  variables:
    # Templates are spared some of the checks that a Pod gets.
    isPod: object.kind == 'Pod'
    renamedNodeLabels: >-
      {
        'beta.kubernetes.io/arch': 'kubernetes.io/arch',
        'beta.kubernetes.io/os': 'kubernetes.io/os',
        'beta.kubernetes.io/instance-type': 'node.kubernetes.io/instance-type',
        'failure-domain.beta.kubernetes.io/region': 'topology.kubernetes.io/region',
        'failure-domain.beta.kubernetes.io/zone': 'topology.kubernetes.io/zone',
        'node-role.kubernetes.io/master': 'node-role.kubernetes.io/control-plane'
      }
