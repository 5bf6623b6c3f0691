apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: name
      reason: Most names end up in DNS records or in labels.
      each:
        - ConfigMap
        - ControllerRevision
        - CronJob
        - CSIDriver
        - CSINode
        - CSIStorageCapacity
        - CustomResourceDefinition
        - DaemonSet
        - Deployment
        - DeviceClass
        - Endpoints
        - EndpointSlice
        - events.k8s.io/Event
        - FlowSchema
        - HorizontalPodAutoscaler
        - Ingress
        - IngressClass
        - Job
        - Lease
        - LimitRange
        - MutatingAdmissionPolicy
        - MutatingAdmissionPolicyBinding
        - MutatingWebhookConfiguration
        - NetworkPolicy
        - Node
        - PersistentVolume
        - PersistentVolumeClaim
        - Pod
        - PodTemplate
        - PriorityClass
        - PriorityLevelConfiguration
        - ReplicaSet
        - ReplicationController
        - resource.k8s.io/ResourceClaim
        - ResourceClaimTemplate
        - ResourceQuota
        - ResourceSlice
        - RuntimeClass
        - Secret
        - ServiceAccount
        - ServiceCIDR
        - StorageClass
        - ValidatingAdmissionPolicy
        - ValidatingAdmissionPolicyBinding
        - ValidatingWebhookConfiguration
        - VolumeAttachment
        - VolumeAttributesClass
      # The name of a claim template is that of a volume.
      when: object.kind != 'StatefulSet'
      checks:
        - fields:
            metadata.name: { format: dns-subdomain }
        # The server names a LimitRange that has no name.
        - when: object.kind != 'LimitRange'
          fields:
            metadata.name: { required: true }
        - when: oldObject == null
          fields:
            metadata.generateName: { format: dns-subdomain-prefix }

    - name: short-name
      reason: These names are one label of a DNS name.
      each: [Namespace, StatefulSet]
      checks:
        - fields:
            metadata.name: { required: true, format: dns-label }
        - when: oldObject == null
          fields:
            metadata.generateName: { format: dns-label-prefix }

    - name: free-name
      reason: These kinds take any name that can be a part of a URL.
      each:
        - CertificateSigningRequest
        - ClusterRole
        - ClusterRoleBinding
        - core/Event
        - PodDisruptionBudget
        - Role
        - RoleBinding
      fields:
        metadata.name: { required: true, format: path-segment }
        metadata.generateName: { pattern: "^[^/%]*$" }

    - name: name-with-dots
      reason: The name becomes a part of the host names of Pods.
      action: warn
      each: [CronJob, Deployment, Job, Pod, ReplicaSet, ReplicationController]
      operations: [CREATE]
      when: self.metadata.?name.orValue('').hasFormat('dns-subdomain')
      require: self.metadata.name.hasFormat('dns-label')
      at: metadata.name
      message: The name is used in host names, where dots or more than 63 characters have surprising effects.
      fix: Use at most 63 characters and no dots.

    - name: namespace
      reason: No Namespace can have another kind of name.
      each: Object.metadata
      fields:
        namespace: { format: dns-label }

    - name: generation
      reason: The server counts the changes of a spec from zero.
      each: Object.metadata.generation
      fields:
        .: { min: 0 }

    - name: labels
      reason: Labels must be fit for selectors.
      each:
        - Object.metadata.labels
        - PodTemplateSpec.metadata.labels
        - PersistentVolumeClaimTemplate.metadata.labels
        - ResourceClaimTemplateSpec.metadata.labels
      fields:
        .: { keyFormat: qualified-name }
        "[]": { format: label-value }

    - name: annotations
      reason: Annotations are held in every cache of the object.
      each:
        - Object.metadata.annotations
        - PodTemplateSpec.metadata.annotations
        - PersistentVolumeClaimTemplate.metadata.annotations
        - ResourceClaimTemplateSpec.metadata.annotations
      checks:
        - fields:
            .: { keyFormat: annotation-key }
        - require: self.transformList(name, text, name.byteSize() + text.byteSize()).sum() <= 262144
          message: The annotations are larger than 256 KiB in all.
          fix: Move large content to a ConfigMap.

    - name: owners
      reason: The garbage collector must be able to find each owner.
      each: Object.metadata.ownerReferences
      checks:
        - each: "[]"
          fields:
            apiVersion: { required: true, pattern: "^([^/]*/)?[^/]+$" }
            kind, name, uid: { required: true }
        - each: "[]"
          require: "!(self.apiVersion in ['v1', '/v1'] && self.kind == 'Event')"
          message: An Event cannot own an object.
          fix: Remove the reference.
        - each: "[]"
          when: self.?controller.orValue(false)
          # A repeated reference is dropped, so it is no second controller.
          require: self == enclosing.ObjectMeta.ownerReferences.filter(owner, owner.?controller.orValue(false))[0]
          at: controller
          message: Another owner is already the controller.
          fix: Set controller to true for one owner only.

    - name: repeated-owner
      reason: The server drops the repetition.
      action: warn
      each: Object.metadata.ownerReferences
      checks:
        - { each: "[]", uniqueBy: self }
      message: The owner is listed twice.
      fix: Remove one of the two.

    - name: finalizers
      reason: A finalizer holds an object back from deletion, so it must be clear whose it is.
      each: Object.metadata.finalizers
      checks:
        - fields:
            "[]": { format: qualified-name }
        - require: "!('orphan' in self && 'foregroundDeletion' in self)"
          message: orphan and foregroundDeletion ask for opposite things.
          fix: Remove one of the two.
        - each: "[]"
          when: >-
            request.kind.group in ['', 'apps', 'autoscaling', 'batch', 'certificates.k8s.io', 'discovery.k8s.io',
              'events.k8s.io', 'flowcontrol.apiserver.k8s.io', 'networking.k8s.io', 'rbac.authorization.k8s.io',
              'resource.k8s.io', 'scheduling.k8s.io', 'storage.k8s.io'] &&
            !(object.apiVersion == 'v1' && object.kind == 'Event')
          require: self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']
          message: The finalizer ${quote(self)} has no domain.
          fix: &domain Put a domain before it, as in example.com/cleanup.

    - name: finalizer-domain
      reason: Two controllers that choose one bare name would clear each other's finalizer.
      action: warn
      each: Object.metadata.finalizers[]
      when: request.kind.group.contains('.') && !request.kind.group.endsWith('.k8s.io') && oldSelf == null
      variables:
        isKubernetes: self in ['kubernetes', 'orphan', 'foregroundDeletion']
        # Their controllers look for exactly these names.
        isGitOps: self.endsWith('.argocd.argoproj.io') || self == 'finalizers.fluxcd.io'
      require: self.contains('/') || variables.isKubernetes || variables.isGitOps
      message: The finalizer ${quote(self)} has no domain.
      fix: *domain

    - name: template-metadata
      reason: The controller that makes objects from the template sets the rest.
      each: [PersistentVolumeClaimTemplate.metadata, ResourceClaimTemplateSpec.metadata]
      checks:
        - each:
            [
              name,
              generateName,
              namespace,
              selfLink,
              uid,
              resourceVersion,
              generation,
              creationTimestamp,
              deletionTimestamp,
              deletionGracePeriodSeconds,
              ownerReferences,
              finalizers,
              managedFields,
            ]
          require: "false"
      message: This template can only have labels and annotations.
      fix: Remove ${key}.

    - name: label-selector
      reason: A selector that cannot be read would match nothing, or everything.
      each: LabelSelector
      # The server hands the selectors of metrics to the metrics API unread.
      when: object.kind != 'HorizontalPodAutoscaler'
      fields:
        matchLabels: { keyFormat: qualified-name }
        matchLabels[], matchExpressions[].values[]: { format: label-value }
        matchExpressions[].key: { required: true, format: qualified-name }

    - name: selector-operator
      reason: Label selectors have four operators.
      each: LabelSelectorRequirement
      when: object.kind != 'HorizontalPodAutoscaler' && (release >= 27 || enclosing.TopologySpreadConstraint == null)
      require: self.operator in ['In', 'NotIn', 'Exists', 'DoesNotExist']
      at: operator
      message: ${quote(self.operator)} is not a label selector operator.
      fix: Use In, NotIn, Exists or DoesNotExist. Only node affinity has Gt and Lt.

    - name: selector-values
      reason: The operator decides whether there are values to compare.
      each: [LabelSelectorRequirement, NodeSelectorRequirement, ScopedResourceSelectorRequirement]
      when: object.kind != 'HorizontalPodAutoscaler'
      checks:
        - require: has(self.values) || !(self.operator in ['In', 'NotIn'])
          at: values
          message: ${self.operator} needs at least one value.
          fix: Add values, or use Exists or DoesNotExist.
        - require: "!has(self.values) || !(self.operator in ['Exists', 'DoesNotExist'])"
          at: values
          message: ${self.operator} takes no values.
          fix: Remove values, or use In or NotIn.
