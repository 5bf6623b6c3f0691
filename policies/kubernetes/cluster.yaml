apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: namespace-finalizers
      reason: A finalizer holds a Namespace back from deletion, so it must be clear whose it is.
      each: NamespaceSpec.finalizers[]
      require: self.hasFormat('qualified-name') && self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']
      message: ${quote(self)} is not the name of a finalizer.
      fix: Write a domain and a name, as in example.com/cleanup.

    - name: pod-security-labels
      reason: Pod Security Admission refuses labels that it cannot read.
      each: Namespace.metadata.labels[]
      kubernetes: ">=1.23"
      when: key.startsWith('pod-security.kubernetes.io/') && self != oldSelf
      checks:
        - when: key.matches('/(enforce|audit|warn)$')
          fields:
            .: { enum: [privileged, baseline, restricted] }
        - when: key.matches('/(enforce|audit|warn)-version$')
          require: self.matches('^(latest|v1[.](0|[1-9][0-9]*))$')
          message: ${quote(self)} is not a version of the Pod Security Standards.
          fix: Write latest, or a release such as v1.33.

    - name: node
      reason: The network plugin and the cloud provider rely on these fields.
      each: core/Node
      checks:
        - fields:
            spec.taints: { unique: [key, effect] }
            spec.taints[].key: { required: true, format: qualified-name }
            spec.taints[].value: { format: label-value }
            spec.taints[].effect: { required: true, enum: [NoSchedule, PreferNoSchedule, NoExecute] }
            spec.podCIDRs[]: { format: cidr }
            spec.externalID: { immutable: true }
            status.capacity[], status.allocatable[]: { min: 0 }
            status.nodeInfo.swap.capacity: { min: 1 }
        - each: spec.podCIDRs[]
          uniqueBy: self.split('/')[0].hasFormat('ipv6')
          message: A node has at most one range of each IP family.
          fix: Remove one of the two.
        - each: ["status.capacity[]", "status.allocatable[]"]
          when: key == 'pods' || key.hasFormat('extended-resource')
          fields:
            .: { format: whole-quantity }
        - when: oldSelf != null && has(oldSelf.spec.podCIDRs)
          fields:
            spec.podCIDRs: { immutable: true }
        - when: oldSelf != null && has(oldSelf.spec.providerID)
          fields:
            spec.providerID: { immutable: true }

    - name: avoided-pods
      reason: The annotation names the controllers whose Pods should keep off the node.
      each: &avoidedPods core/Node.metadata.annotations["scheduler.alpha.kubernetes.io/preferAvoidPods"]
      when: self != ''
      fields:
        .: { format: json }
      fix: Remove the annotation, which no scheduler reads, and use a taint.

    - name: avoided-controller
      reason: The annotation names the controllers whose Pods should keep off the node.
      each: *avoidedPods
      parse: { matching: '^\s*\{' }
      checks:
        - each: preferAvoidPods
          require: type(self) == list && self.all(entry, entry.?podSignature.?podController.?controller.orValue(false) == true)
          message: preferAvoidPods is a list, and each entry needs a podSignature.podController whose controller is true.
          fix: Remove the annotation, which no scheduler reads, and use a taint.

    - name: retired-node-field
      reason: Nothing reads this field any more.
      action: warn
      each: NodeSpec
      require: "!has(self.externalID)"
      at: externalID
      message: This field has no effect.
      fix: Remove it.

    - name: lease
      reason: A lease that lasts no time is never held.
      each: LeaseSpec
      fields:
        leaseDurationSeconds: { min: 1 }
        leaseTransitions: { min: 0 }

    - name: api-service
      reason: The server passes one version of one group on to a Service.
      each: APIService
      checks:
        - fields:
            metadata.generateName: { forbidden: true }
            spec.group: { format: dns-subdomain }
            spec.version: { required: true, format: dns-1035-label }
            spec.groupPriorityMinimum: { required: true, min: 1, max: 20000 }
            spec.versionPriority: { required: true, min: 1, max: 1000 }
            spec.service.name, spec.service.namespace: { required: true }
            spec.service.port: { min: 1, max: 65535 }
            spec: { atMostOne: [caBundle, insecureSkipTLSVerify] }
        - when: self.spec.?version.orValue('') != 'v1'
          fields:
            spec.group: { required: true }
        - when: "!has(self.spec.service)"
          fields:
            spec.caBundle, spec.insecureSkipTLSVerify: { forbidden: true }
        - require: self.metadata.?name == optional.of(self.spec.?version.orValue('') + '.' + self.spec.?group.orValue(''))
          at: metadata.name
          message: The name of an APIService is its version and its group.
          fix: Name it ${self.spec.?version.orValue('')}.${self.spec.?group.orValue('')}

    - name: signing-request
      reason: A signer must know what to sign, and for what use.
      each: CertificateSigningRequestSpec
      # An update leaves the spec as it was, without a word.
      operations: [CREATE]
      checks:
        - fields:
            request: { required: true, format: base64-certificate-request }
            signerName: { required: true, format: signer-name }
            expirationSeconds: { min: 600 }
            usages: { required: true, unique: true }
            usages[]:
              enum:
                [
                  digital signature,
                  key encipherment,
                  server auth,
                  client auth,
                  signing,
                  content commitment,
                  key agreement,
                  data encipherment,
                  cert sign,
                  crl sign,
                  encipher only,
                  decipher only,
                  any,
                  code signing,
                  email protection,
                  s/mime,
                  ipsec end system,
                  ipsec tunnel,
                  ipsec user,
                  timestamping,
                  ocsp signing,
                  microsoft sgc,
                  netscape sgc,
                ]
        - require: self.signerName != 'kubernetes.io/legacy-unknown'
          at: signerName
          message: The legacy signer cannot be asked for.
          fix: Name a signer, such as kubernetes.io/kube-apiserver-client.
