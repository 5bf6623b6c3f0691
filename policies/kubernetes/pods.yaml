apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: pod
      reason: These fields name other objects, or choose among a few behaviours.
      each: PodSpec
      fields:
        restartPolicy: { enum: [Always, OnFailure, Never] }
        activeDeadlineSeconds: { min: 1, max: 2147483647 }
        serviceAccountName, nodeName, priorityClassName, runtimeClassName: { format: dns-subdomain }
        preemptionPolicy: { enum: [PreemptLowerPriority, Never] }
        readinessGates[].conditionType: { required: true, format: qualified-name }
        os.name: { required: true, enum: [linux, windows] }
      checks:
        # A StatefulSet overwrites both in each of its Pods.
        - when: object.kind != 'StatefulSet'
          fields:
            hostname, subdomain: { format: dns-label }

    - name: hostname-override
      reason: It replaces the host name that the Pod would otherwise get.
      each: PodSpec.hostnameOverride
      checks:
        - fields:
            .: { format: dns-subdomain, maxSize: 64 }
        - require: "!has(enclosing.PodSpec.hostNetwork) && !enclosing.PodSpec.?setHostnameAsFQDN.orValue(false)"
          message: hostnameOverride cannot be used with hostNetwork or setHostnameAsFQDN.
          fix: Remove one of them.

    - name: dns
      reason: These become the Pod's resolv.conf and hosts files.
      each: PodSpec
      checks:
        - fields:
            dnsPolicy: { enum: [ClusterFirst, ClusterFirstWithHostNet, Default, None] }
            dnsConfig.nameservers: { maxSize: 3 }
            dnsConfig.searches: { maxSize: 32 }
            dnsConfig.nameservers[], hostAliases[].ip: { required: true, format: ip }
            dnsConfig.options[].name: { required: true }
            hostAliases[].hostnames[]: { format: dns-subdomain }
        - require: self.dnsPolicy != 'None' || self.?dnsConfig.?nameservers.hasValue()
          at: dnsConfig
          message: With the dnsPolicy None, the Pod has no name server.
          fix: Add dnsConfig.nameservers.
        - each: dnsConfig.searches[]
          kubernetes: <1.33
          fields:
            .: { format: host-name }
        - each: dnsConfig.searches[]
          kubernetes: ">=1.33"
          fields:
            .: { format: search-domain }
        - each: dnsConfig.searches
          require: self.join(' ').size() <= 2048
          message: The search domains have more than 2048 characters together.
          fix: Remove some.

    - name: repeated-pod-entry
      reason: kubectl merges these lists by key, so it may drop either entry.
      action: warn
      each: PodSpec
      fields:
        hostAliases: { unique: ip }
        imagePullSecrets: { unique: name }

    - name: unnamed-pull-secret
      reason: It is usually a template's value that was left empty.
      action: warn
      each: PodSpec.imagePullSecrets[]
      require: has(self.name)
      message: The image pull secret has no name.
      fix: Name it, or remove the entry.

    - name: negative-grace-period
      reason: The server takes a negative period for one second.
      action: warn
      each: PodSpec
      fields:
        terminationGracePeriodSeconds: { min: 0 }

    - name: pod-priority
      reason: The server sets a Pod's priority from its class, and refuses any other.
      each: Pod.spec
      operations: [CREATE]
      variables:
        # The value of any other class is in the cluster.
        priority: >-
          {'': 0, 'system-cluster-critical': 2000000000, 'system-node-critical': 2000001000}[?self.?priorityClassName.orValue('')]
      when: variables.priority.hasValue()
      checks:
        - require: self.priority == variables.priority.value()
          at: priority
        - require: self.preemptionPolicy != 'Never'
          at: preemptionPolicy
      message: A Pod gets its priority and its preemption policy from its PriorityClass.
      fix: Remove the field, and set priorityClassName.

    - name: pod-overhead
      reason: The server copies a Pod's overhead from its RuntimeClass.
      each: Pod.spec.overhead
      operations: [CREATE]
      require: has(enclosing.PodSpec.runtimeClassName)
      message: A Pod without a RuntimeClass cannot have an overhead.
      fix: Remove overhead.

    - name: pod-annotations
      reason: The kubelet and the controllers act on these annotations.
      each: [Pod, PodTemplateSpec]
      when: has(self.metadata.annotations)
      variables: { spec: self.spec }
      checks:
        - each: metadata.annotations["kubernetes.io/config.mirror"]
          require: has(variables.spec.nodeName)
          message: A mirror Pod must name its node.
          fix: Remove the annotation, which the kubelet sets for static Pods.
        - each: metadata.annotations["kubernetes.io/config.mirror"]
          when: variables.isPod
          require: "!has(variables.spec.resourceClaims)"
          message: A mirror Pod cannot have resource claims.
          fix: Remove the annotation, or resourceClaims.
        - each: metadata.annotations["controller.kubernetes.io/pod-deletion-cost"]
          require: self.matches('^(0$|[-1-9])') && self.hasFormat('integer') && int(self) >= -2147483648 && int(self) <= 2147483647
          message: ${quote(self)} is not a 32-bit integer.
          fix: Write a whole number, with no plus sign or leading zero.

    - name: retired-pod-annotation
      reason: Nothing reads these annotations any more.
      action: warn
      each: [Pod.metadata.annotations, PodTemplateSpec.metadata.annotations]
      checks:
        - each: '["scheduler.alpha.kubernetes.io/critical-pod"]'
          require: "false"
          fix: Use priorityClassName.
        - each: ['["security.alpha.kubernetes.io/sysctls"]', '["security.alpha.kubernetes.io/unsafe-sysctls"]']
          require: "false"
          fix: Use securityContext.sysctls.
      message: ${key} has no effect.
