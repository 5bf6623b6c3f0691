apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: add-on-wiring }
spec:
  rules:
    - name: service-monitor-port
      reason: >-
        The operator keeps only the endpoints whose port has this name, which is that of the Service's port
        (generateServiceMonitorConfig). Without one nothing is scraped, and no target shows as down.
      action: warn
      needs: services
      each: monitoring.coreos.com/ServiceMonitor.spec.endpoints[].port
      when: variables.isSelective && variables.monitoredServices.size() > 0 && self != ''
      variables:
        names: >-
          variables.monitoredServices.map(service, service.spec.?ports.orValue([])).flatten().map(port, port.?name.orValue(''))
      # The operator takes the name as a regular expression.
      require: variables.names.exists(name, name == self || string(self).contains('|') || string(self).contains('*'))
      message: >-
        Service ${quote(variables.monitoredServices[0].metadata.name)} has no port named
        ${quote(string(self))}.${didYouMean(string(self), variables.names)}
      fix: Name the port in the Service, and give that name. A number or a container's port does not do.

    - name: pod-monitor-port
      reason: The operator keeps only the containers that have a port of this name (generatePodMonitorConfig).
      action: warn
      needs: pods
      each: monitoring.coreos.com/PodMonitor.spec.podMetricsEndpoints[].port
      # A service mesh adds the first of these, and the rest are regular expressions.
      when: variables.isSelective && variables.monitoredPods.size() > 0 && !string(self).matches('^$|^linkerd-|^dapr-|envoy-prom|[|*]')
      variables:
        names: >-
          variables.monitoredPods.map(pod, pod.spec.?containers.orValue([]) + pod.spec.?initContainers.orValue([])).flatten()
            .map(container, container.?ports.orValue([])).flatten().map(port, port.?name.orValue(''))
      require: self in variables.names
      message: >-
        ${variables.monitoredPods[0].kind} ${quote(variables.monitoredPods[0].metadata.name)} has no port named
        ${quote(string(self))}.${didYouMean(string(self), variables.names)}
      fix: Name the container's port, and give that name.

    - name: service-monitor-selector
      reason: >-
        A ServiceMonitor selects by the labels of the Service itself (generateServiceMonitorConfig), and in its own
        namespace unless namespaceSelector says otherwise (getNamespacesFromNamespaceSelector).
      action: warn
      needs: services
      each: monitoring.coreos.com/ServiceMonitor.spec.selector
      when: variables.isSelective && variables.monitoredServices.size() == 0
      variables:
        ofPods: >-
          variables.monitoredPods
            .map(pod, facts.services.within(pod.metadata.namespace).selecting(pod.metadata.?labels.orValue({}))).flatten()
        elsewhere: >-
          facts.services.selectedBy(self).filter(service, service.metadata.namespace in facts.services.namespacesOf(service.metadata.name))
      checks:
        - require: variables.ofPods.size() == 0
          message: These are labels of the Pods. Service ${quote(variables.ofPods[0].metadata.name)} does not have them itself.
          fix: Add them to the Service's metadata.labels.
        - when: variables.ofPods.size() == 0 && variables.isPlaced && variables.listedNamespaces.size() == 0
          require: variables.elsewhere.size() == 0
          message: >-
            Service ${quote(variables.elsewhere[0].metadata.name)} is in ${quote(variables.elsewhere[0].metadata.namespace)},
            and the monitor looks only in ${quote(variables.here)}.
          fix: List that namespace under namespaceSelector.matchNames.

    - name: monitor-selected
      reason: >-
        A Prometheus reads only the monitors that its serviceMonitorSelector or podMonitorSelector matches
        (CommonPrometheusFields in the operator's API).
      action: warn
      needs: prometheuses
      each: [monitoring.coreos.com/ServiceMonitor, monitoring.coreos.com/PodMonitor]
      variables:
        readers: >-
          facts.prometheuses.list().map(prometheus, {
            'name': dyn(prometheus.metadata.name),
            'isHere': dyn(prometheus.metadata.namespace == variables.here),
            'monitors': dyn(self.kind == 'PodMonitor' ? prometheus.?spec.podMonitorSelector : prometheus.?spec.serviceMonitorSelector),
            'namespaces': dyn(self.kind == 'PodMonitor' ?
              prometheus.?spec.podMonitorNamespaceSelector : prometheus.?spec.serviceMonitorNamespaceSelector)
          }).filter(reader, reader.monitors.hasValue())
        lookingHere: variables.readers.filter(reader, reader.namespaces.optMap(selector, selector.size() == 0).orValue(reader.isHere))
      when: variables.lookingHere.size() > 0
      require: variables.readers.exists(reader, reader.monitors.value().selects(self.metadata.?labels.orValue({})))
      at: metadata.labels
      message: >-
        Prometheus ${quote(variables.lookingHere[0].name)} reads only the monitors that match
        ${quote(variables.lookingHere[0].monitors.value())}.
      fix: Give the monitor those labels.
