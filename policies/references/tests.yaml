apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: references }
spec:
  objects:
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec: { containers: [{ name: web, image: "nginx:1.27" }] }
    deployment:
      apiVersion: apps/v1
      kind: Deployment
      metadata: { name: web }
      spec:
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, ports: [{ name: http, containerPort: 8080 }] }] }
    rollout:
      apiVersion: argoproj.io/v1alpha1
      kind: Rollout
      metadata: { name: canary }
      spec: { template: { metadata: { labels: { app: canary } }, spec: { containers: [{ name: web }] } } }
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web }
      spec: { selector: { app: web }, ports: [{ name: web, port: 80, targetPort: http }] }
    settings: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings }, data: { mode: fast } }
    login: { apiVersion: v1, kind: Secret, metadata: { name: login }, stringData: { password: a } }
    account: { apiVersion: v1, kind: ServiceAccount, metadata: { name: web } }
    claim: { apiVersion: v1, kind: PersistentVolumeClaim, metadata: { name: data } }
    role: { apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: { name: reader } }
    binding:
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: { name: reader }
      roleRef: { kind: Role, name: reader }
    ingress:
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: { name: web }
      spec: { defaultBackend: { service: { name: web, port: { number: 80 } } } }
    autoscaler:
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: { name: web }
      spec: { scaleTargetRef: { kind: Deployment, name: web } }
    budget:
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: { name: web }
      spec: { selector: { matchLabels: { app: web } } }
  cases:
    - name: an object that is defined twice
      object: settings
      with: [settings]
      set:
        data.mode: slow
      expect: [defined-once at metadata.name]
    - name: one name in two namespaces
      object: settings
      with: [settings]
      set:
        metadata.namespace: shop
    - name: an object that is also a fact
      object: settings
      facts: [settings]
    - name: a Service with its Deployment
      object: service
      with: [deployment]
    - name: a Service whose Deployment is a fact
      object: service
      facts: [deployment]
    - name: a Service alone
      object: service
      skipped: [service-selector, service-port]
    - name: a Service that selects nothing
      object: service
      with: [deployment]
      set:
        spec.selector.app: wbe
      expect: [service-selector at spec.selector]
    - name: a Service in another namespace
      object: service
      with: [deployment]
      set:
        metadata.namespace: shop
      expect: [service-selector at spec.selector]
    - name: a Service for a Rollout
      object: service
      with: [rollout]
      set:
        spec.selector.app: canary
        spec.ports[0].targetPort: 80
    - name: a target port by a wrong name
      object: service
      with: [deployment]
      set:
        spec.ports[0].targetPort: https
      expect: ["service-port at spec.ports[0].targetPort"]
    - name: a target port that is not declared
      object: service
      with: [deployment]
      set:
        spec.ports[0].targetPort: null
      expect: ["service-port at spec.ports[0].targetPort"]
    - name: a key of a ConfigMap
      with: [settings]
      set:
        spec.containers[0].env[0].valueFrom.configMapKeyRef: { name: settings, key: mode }
    - name: a missing ConfigMap
      with: [settings]
      set:
        spec.containers[0].envFrom[0].configMapRef.name: setings
      expect:
        - {
            rule: config-map,
            path: "spec.containers[0].envFrom[0].configMapRef.name",
            message: 'Did you mean "settings"?',
          }
    - name: a missing key of a ConfigMap
      facts: [settings]
      set:
        spec.volumes[0].configMap: { name: settings, items: [{ key: speed, path: a }] }
      expect: ["config-map at spec.volumes[0].configMap"]
    - name: an optional ConfigMap
      with: [settings]
      set:
        spec.containers[0].envFrom[0].configMapRef: { name: extras, optional: true }
    - name: a key of a Secret
      with: [login]
      set:
        spec.containers[0].env[0].valueFrom.secretKeyRef: { name: login, key: password }
    - name: a missing key of a Secret
      with: [login]
      set:
        spec.containers[0].env[0].valueFrom.secretKeyRef: { name: login, key: user }
      expect: ["secret at spec.containers[0].env[0].valueFrom.secretKeyRef"]
    - name: a missing Secret
      with: [login]
      set:
        spec.volumes[0].secret.secretName: tls
      expect: ["secret at spec.volumes[0].secret"]
    - name: a ServiceAccount
      with: [account]
      set:
        spec.serviceAccountName: web
    - name: a missing ServiceAccount
      with: [account]
      set:
        spec.serviceAccountName: admin
      expect: [service-account at spec.serviceAccountName]
    - name: a claim
      with: [claim]
      set:
        spec.volumes[0].persistentVolumeClaim.claimName: data
    - name: a missing claim
      with: [claim]
      set:
        spec.volumes[0].persistentVolumeClaim.claimName: logs
      expect: ["claim at spec.volumes[0].persistentVolumeClaim.claimName"]
    - name: an Ingress with its Service
      object: ingress
      with: [service]
    - name: an Ingress with no Service
      object: ingress
      with: [service]
      set:
        spec.defaultBackend.service.name: api
      expect: [ingress-backend at spec.defaultBackend.service.name]
    - name: an Ingress to a port that the Service lacks
      object: ingress
      with: [service]
      set:
        spec.defaultBackend.service.port: { name: http }
      expect: [ingress-backend at spec.defaultBackend.service.port]
    - name: an autoscaler with its target
      object: autoscaler
      with: [deployment]
    - name: an autoscaler for another kind
      object: autoscaler
      with: [deployment]
      set:
        spec.scaleTargetRef.kind: StatefulSet
      expect: [scale-target at spec.scaleTargetRef.name]
    - name: a budget with its Pods
      object: budget
      with: [deployment]
    - name: a budget for no Pods
      object: budget
      with: [deployment]
      set:
        spec.selector.matchLabels.app: db
      expect: [budget-selector at spec.selector]
    - name: a binding with its Role
      object: binding
      with: [role]
    - name: a binding to a missing Role
      object: binding
      with: [role]
      set:
        roleRef.name: writer
      expect: [role at roleRef.name]
    - name: a Secret that a Certificate creates
      with:
        [
          &certificate {
            apiVersion: cert-manager.io/v1,
            kind: Certificate,
            metadata: { name: web },
            spec: { secretName: tls },
          },
        ]
      set:
        spec.volumes: [{ name: tls, secret: { secretName: tls, items: [{ key: tls.crt, path: cert.pem }] } }]
    - name: a key that the Certificate does not write
      with: [*certificate, login]
      set:
        spec.volumes: [{ name: tls, secret: { secretName: tls, items: [{ key: cert.pem, path: cert.pem }] } }]
      expect: ["secret at spec.volumes[0].secret"]
    - name: a Secret that a SealedSecret creates
      with: [login, { apiVersion: bitnami.com/v1alpha1, kind: SealedSecret, metadata: { name: token } }]
      set:
        spec.containers[0].envFrom: [{ secretRef: { name: token } }]
