apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: add-on-wiring }
spec:
  objects:
    monitor:
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: { name: web, namespace: shop }
      spec: { selector: { matchLabels: { team: shop } }, endpoints: [{ port: metrics }] }
    pod-monitor:
      apiVersion: monitoring.coreos.com/v1
      kind: PodMonitor
      metadata: { name: web, namespace: shop }
      spec: { selector: { matchLabels: { app: web } }, podMetricsEndpoints: [{ port: http }] }
    service:
      apiVersion: v1
      kind: Service
      metadata: { name: web, namespace: shop, labels: { team: shop } }
      spec: { selector: { app: web }, ports: [{ name: metrics, port: 80, targetPort: http }] }
    pod:
      apiVersion: v1
      kind: Pod
      metadata: { name: web, namespace: shop, labels: { app: web } }
      spec: { containers: [{ name: web, ports: [{ name: http, containerPort: 8080 }] }] }
    prometheus: &prometheus
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: { name: main, namespace: monitoring }
      spec: { serviceMonitorSelector: &release { matchLabels: { release: main } }, serviceMonitorNamespaceSelector: {} }
    local-prometheus: { <<: *prometheus, spec: { serviceMonitorSelector: *release } }
  cases:
    - name: the name of the Service's port
      with: [service, pod]
    - name: the name of the container's port
      with: [service]
      set: { "spec.endpoints[0].port": http }
      expect: ["service-monitor-port at spec.endpoints[0].port"]
    - name: a number, across namespaces
      with: [service]
      set: { metadata.namespace: monitoring, spec.namespaceSelector.any: true, "spec.endpoints[0].port": "80" }
      expect: ["service-monitor-port at spec.endpoints[0].port"]
    - name: a monitor for whatever has the port
      with: [service]
      set: { spec.selector: {}, "spec.endpoints[0].port": http }
    - name: a PodMonitor with the container's port
      object: pod-monitor
      with: [pod]
    - name: a PodMonitor with the Service's port
      object: pod-monitor
      with: [pod]
      set: { "spec.podMetricsEndpoints[0].port": metrics }
      expect: ["pod-monitor-port at spec.podMetricsEndpoints[0].port"]

    - name: the labels of the Pods
      with: [service, pod]
      set: { spec.selector.matchLabels: { app: web } }
      expect: [{ rule: service-monitor-selector, path: spec.selector, message: labels of the Pods }]
    - name: a Service in another namespace
      with: [service]
      set: { metadata.namespace: monitoring }
      expect: [{ rule: service-monitor-selector, path: spec.selector, message: is in "shop" }]
    - name: a chart whose release has no namespace yet
      with: [service]
      set: { metadata.namespace: default, metadata.labels: { app.kubernetes.io/managed-by: Helm } }
    - name: that namespace is listed
      with: [service]
      set: { metadata.namespace: monitoring, spec.namespaceSelector.matchNames: [shop] }

    - name: without the label that Prometheus asks for
      with: [prometheus]
      set: { metadata.labels.release: other }
      expect: [monitor-selected at metadata.labels]
    - name: with that label
      with: [prometheus]
      set: { metadata.labels.release: main }
    - name: a Prometheus that keeps to its own namespace
      with: [local-prometheus]
