export interface Sample {
  readonly title: string;
  readonly manifest: string;
  readonly kubernetes?: string;
  /** Beside the default ones. */
  readonly modules?: readonly string[];
  readonly facts?: string;
}

const podWith = (affinity: string): string => `apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  affinity:
${affinity}
  containers:
    - name: web
      image: nginx:1.27
`;

export const FIRST_SAMPLE: Sample = {
  title: "Everyday slips",
  manifest: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: { app: shop }
  template:
    metadata:
      labels: { app: shop-web }
    spec:
      containers:
        - name: web
          image: nginx:1.27
          env:
            - { name: DEBUG, value: off }
          ports:
            - { name: http, containerPort: 8080 }
          livenessProbe:
            httpGet: { port: https }
          resources:
            limits: { memory: 512m }
`,
};

export const INCIDENTS: readonly Sample[] = [
  {
    title: "Hard anti-affinity",
    modules: ["hard-anti-affinity"],
    manifest: podWith(`    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: topology.kubernetes.io/zone
          labelSelector:
            matchLabels: { app: web }`),
  },
  {
    title: "Int-or-string CRD",
    kubernetes: "1.18",
    manifest: `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Widget, plural: widgets }
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            port:
              x-kubernetes-int-or-string: true
`,
  },
  {
    title: "Missing node",
    manifest: `apiVersion: nodemaintenance.medik8s.io/v1beta1
kind: NodeMaintenance
metadata:
  name: disk-swap
spec:
  nodeName: wroker-1
`,
    facts: `apiVersion: v1
kind: Node
metadata: { name: worker-1 }
---
apiVersion: nodemaintenance.medik8s.io/v1beta1
kind: NodeMaintenanceList
items: []
`,
  },
  {
    title: "Scheduler policy",
    kubernetes: "1.17",
    manifest: `apiVersion: v1
kind: ConfigMap
metadata:
  name: scheduler-policy
data:
  policy.cfg: |
    {
      "kind": "Policy",
      "apiVersion": "v1",
      "predicates": [
        { "name": "GeneralPredicates" },
        { "name": "PodFitsHostPorts" }
      ]
    }
`,
  },
  {
    title: "Gt in affinity",
    manifest: podWith(`    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
          - matchExpressions:
              - key: memory
                operator: Gt
                values: [4Gi]`),
  },
];

export const STARTER_RULE = `apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: mine, version: 1.0.0 }
spec:
  rules:
    - name: own-registry
      each: Container
      require: self.image.startsWith('registry.example.com/')
      at: image
      message: \${self.image} is not from our registry.
      fix: Mirror the image.
`;

export const STARTER_FACT = `apiVersion: v1
kind: Namespace
metadata: { name: default }
`;
