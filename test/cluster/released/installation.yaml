# What `install --cluster east --fail-closed --webhook-url URL` printed at 9476066. The test fills in each $NAME.
apiVersion: v1
kind: Namespace
metadata:
  name: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubeverdict
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubeverdict-facts
  labels:
    app.kubernetes.io/name: kubeverdict
rules:
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - list
      - watch
  - apiGroups:
      - apiextensions.k8s.io
    resources:
      - customresourcedefinitions
    verbs:
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubeverdict-facts
  labels:
    app.kubernetes.io/name: kubeverdict
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: kubeverdict-facts
subjects:
  - kind: ServiceAccount
    name: kubeverdict
    namespace: kubeverdict
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubeverdict-profile
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
rules:
  - apiGroups:
      - ""
    resources:
      - configmaps
    resourceNames:
      - kubeverdict-profile
    verbs:
      - get
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: kubeverdict-profile
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: kubeverdict-profile
subjects:
  - kind: ServiceAccount
    name: kubeverdict
    namespace: kubeverdict
---
apiVersion: v1
kind: Secret
metadata:
  name: kubeverdict-tls
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
type: kubernetes.io/tls
data:
  tls.crt: $CERTIFICATE
  tls.key: $KEY
---
apiVersion: v1
kind: Secret
metadata:
  name: kubeverdict-token
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
data:
  token: $TOKEN
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kubeverdict-profile
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: kubeverdict
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: kubeverdict
  template:
    metadata:
      labels:
        app.kubernetes.io/name: kubeverdict
      annotations:
        kubeverdict/certificate: $DIGEST
    spec:
      serviceAccountName: kubeverdict
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: kubeverdict
      containers:
        - name: agent
          image: kubeverdict:0.1.0
          args:
            - agent
            - --server=$SERVER
            - --cluster=east
            - --token-file=/etc/kubeverdict/token/token
            - --tls-cert=/etc/kubeverdict/tls/tls.crt
            - --tls-key=/etc/kubeverdict/tls/tls.key
            - --host=all
            - --drain-seconds=5
          ports:
            - name: webhook
              containerPort: 8443
            - name: status
              containerPort: 8080
          readinessProbe:
            httpGet:
              path: /readyz
              port: status
            periodSeconds: 3
          livenessProbe:
            httpGet:
              path: /healthz
              port: status
            timeoutSeconds: 5
          resources:
            requests:
              cpu: 100m
              memory: 192Mi
            limits:
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - name: tls
              mountPath: /etc/kubeverdict/tls
              readOnly: true
            - name: token
              mountPath: /etc/kubeverdict/token
              readOnly: true
      volumes:
        - name: tls
          secret:
            secretName: kubeverdict-tls
        - name: token
          secret:
            secretName: kubeverdict-token
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kubeverdict
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: kubeverdict
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: v1
kind: Service
metadata:
  name: kubeverdict
  namespace: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
spec:
  selector:
    app.kubernetes.io/name: kubeverdict
  ports:
    - name: webhook
      port: 443
      targetPort: webhook
    - name: status
      port: 8080
      targetPort: status
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: kubeverdict
  labels:
    app.kubernetes.io/name: kubeverdict
webhooks:
  - name: kubeverdict.kubeverdict.svc
    clientConfig:
      url: $WEBHOOK
      caBundle: $CERTIFICATE
    rules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - deployments
    namespaceSelector:
      matchExpressions:
        - key: kubernetes.io/metadata.name
          operator: NotIn
          values:
            - kube-system
            - kube-node-lease
            - kubeverdict
    matchConditions:
      - name: not-openshift
        expression: "!(has(request.namespace) && request.namespace.startsWith('openshift-'))"
      - name: not-leases
        expression: "!(request.resource.group == 'coordination.k8s.io' && request.resource.resource == 'leases')"
    failurePolicy: Fail
    sideEffects: None
    timeoutSeconds: 5
    admissionReviewVersions:
      - v1
