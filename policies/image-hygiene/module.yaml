apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: image-hygiene, version: 1.0.0 }
spec:
  description: Images come from known places, and name one build.
  params:
    allowedRegistries:
      description: Registries or paths in them, such as ghcr.io/acme. With none, any is allowed.
      type: array
      items: { type: string }
      default: []
    blockedImages:
      description: Patterns for registry/repository:tag.
      type: array
      items: { type: string }
      default: []
    movingTags:
      description: Tags that are pushed again and again.
      type: array
      items: { type: string }
      default: [latest, main, master, stable, edge, nightly, dev]
    requireDigest: { description: Every image must have a digest., type: boolean, default: false }
    requireAlwaysPull: { description: Every container must pull on each start., type: boolean, default: false }
  rules:
    - name: allowed-registry
      reason: An image from anywhere else has not been through your scans.
      each: &images [Container.image, ImageVolumeSource.reference]
      when: params.allowedRegistries.size() > 0
      variables: &parts
        image: parseImage(self)
        name: variables.image.optMap(image, image.registry + '/' + image.repository).orValue('')
        tag: variables.image.?tag.orValue('')
        isPinned: variables.image.?digest.orValue('') != ''
      # Whole path segments are compared, so that ghcr.io/acme does not allow ghcr.io/acme-evil.
      require: "params.allowedRegistries.exists(prefix, (variables.name + '/').startsWith(prefix.endsWith('/') ? prefix : prefix + '/'))"
      message: ${quote(self)} is not from an allowed registry.
      fix: Mirror the image to ${params.allowedRegistries.join(' or ')}.

    - name: blocked-image
      reason: Your team has ruled these images out.
      each: *images
      variables: *parts
      require: "!params.blockedImages.exists(pattern, (variables.name + ':' + variables.tag).matches(pattern))"
      message: ${quote(self)} is blocked.
      fix: Use another image or tag.

    - name: fixed-tag
      reason: With a tag that moves, two Pods of one workload can run different code, and a rollback changes nothing.
      each: *images
      variables: *parts
      when: variables.image.hasValue() && !variables.isPinned
      require: variables.tag != '' && !(variables.tag in params.movingTags)
      message: ${quote(self)} does not name one build.
      fix: Use the tag of a release, or add a digest.

    - name: digest
      reason: Whoever can push to the registry can change what a tag holds.
      each: *images
      when: params.requireDigest
      variables: *parts
      require: variables.isPinned
      message: ${quote(self)} has no digest.
      fix: Add @sha256:... after the tag.

    - name: frozen-registry
      reason: These registries get no new images, and may stop serving the old ones.
      action: warn
      each: *images
      variables: *parts
      require: "!variables.name.startsWith('k8s.gcr.io/') && !variables.name.matches('^gcr[.]io/google[-_]containers/')"
      message: ${quote(self)} comes from a frozen registry.
      fix: Use registry.k8s.io.

    - name: pull-policy
      reason: Never only works on a node that has the image. Only Always checks that a Pod may pull a cached one.
      each: Container
      checks:
        - require: self.imagePullPolicy != 'Never'
          at: imagePullPolicy
          message: Container ${quote(self.name)} never pulls its image.
          fix: Remove imagePullPolicy.
        - when: params.requireAlwaysPull
          require: self.imagePullPolicy != 'IfNotPresent'
          at: imagePullPolicy
          message: Container ${quote(self.name)} may use an image that another tenant pulled.
          fix: "Set imagePullPolicy: Always."
