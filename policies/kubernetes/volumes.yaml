apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: volume
      reason: Containers mount a volume by its name, and it has one source.
      each: PodSpec.volumes
      fields:
        .: { unique: name }
        "[].name": { required: true, format: dns-label }
        "[]":
          exactlyOne:
            [
              emptyDir,
              configMap,
              secret,
              persistentVolumeClaim,
              hostPath,
              projected,
              downwardAPI,
              csi,
              ephemeral,
              image,
              nfs,
              iscsi,
              fc,
              awsElasticBlockStore,
              azureDisk,
              azureFile,
              cephfs,
              cinder,
              flexVolume,
              flocker,
              gcePersistentDisk,
              gitRepo,
              glusterfs,
              photonPersistentDisk,
              portworxVolume,
              quobyte,
              rbd,
              scaleIO,
              storageos,
              vsphereVolume,
            ]

    - name: missing-volume
      reason: A container can only mount what its Pod has.
      each: PodSpec
      variables:
        claimTemplates: >-
          object.kind == 'StatefulSet'
            ? object.spec.?volumeClaimTemplates.orValue([]).map(claim, claim.metadata.?name.orValue(''))
            : []
        names: self.?volumes.orValue([]).map(volume, volume.name) + variables.claimTemplates
        claims: >-
          self.?volumes.orValue([]).map(v, has(v.persistentVolumeClaim) || has(v.ephemeral), v.name) +
          variables.claimTemplates
      checks:
        - each: ["containers[].volumeMounts[].name", "initContainers[].volumeMounts[].name"]
          require: self in variables.names
          message: The Pod has no volume named ${quote(self)}.${didYouMean(self, variables.names)}
          fix: Add it to volumes, or correct the name.
        - each: ["containers[].volumeDevices[].name", "initContainers[].volumeDevices[].name"]
          require: self in variables.claims
          message: The Pod has no claim among its volumes that is named ${quote(self)}.
          fix: A block device needs a persistentVolumeClaim or an ephemeral volume.

    - name: volume-mount
      reason: Each mount has its own place, and stays inside its volume.
      each: Container.volumeMounts
      fields:
        .: { unique: mountPath }
        "[]": { atMostOne: [subPath, subPathExpr] }
        "[].mountPath": { required: true }
        "[].subPath, [].subPathExpr": { format: relative-path }
        "[].mountPropagation": { enum: [None, HostToContainer, Bidirectional] }
        "[].recursiveReadOnly": { enum: [Disabled, IfPossible, Enabled] }

    - name: mount-propagation
      reason: Mounts that reach the node can harm it.
      each: VolumeMount.mountPropagation
      require: self != 'Bidirectional' || enclosing.Container.?securityContext.?privileged.orValue(false)
      message: Only a privileged container can have a Bidirectional mount.
      fix: Use HostToContainer, or make the container privileged.

    - name: recursive-read-only
      reason: A mount that arrives later would not be read-only.
      each: VolumeMount.recursiveReadOnly
      when: self in ['IfPossible', 'Enabled']
      require: has(enclosing.VolumeMount.readOnly) && enclosing.VolumeMount.?mountPropagation.orValue('None') == 'None'
      message: recursiveReadOnly needs a read-only mount without propagation.
      fix: Set readOnly to true, and remove mountPropagation.

    - name: volume-device
      reason: A volume is either mounted or a block device.
      each: Container.volumeDevices
      checks:
        - fields:
            .: { unique: name }
            "[].devicePath": { required: true, format: descending-path }
        - fields:
            .: { unique: devicePath }
        - each: "[]"
          require: >-
            !enclosing.Container.?volumeMounts.orValue([]).exists(m, m.name == self.name || m.mountPath == self.devicePath)
          message: The container also has a mount with this name or path.
          fix: Keep either the mount or the device.

    - name: ephemeral-volume
      reason: Its claim is named after the Pod and the volume.
      each: Pod
      when: has(self.spec.volumes) && has(self.metadata.name)
      variables:
        prefix: self.metadata.name + '-'
        claims: self.spec.volumes.map(volume, has(volume.ephemeral), variables.prefix + volume.name)
      checks:
        - each: spec.volumes[].ephemeral
          require: size(variables.prefix + enclosing.Volume.name) <= 253
          message: The names of the Pod and the volume are together too long for a claim.
          fix: Shorten one of them.
        - each: spec.volumes[].persistentVolumeClaim.claimName
          require: "!(self in variables.claims)"
          message: ${quote(self)} is the claim that an ephemeral volume of this Pod makes.
          fix: Mount the ephemeral volume itself.

    - name: file-mode
      reason: A mode has nine permission bits.
      each:
        - ConfigMapVolumeSource.defaultMode
        - SecretVolumeSource.defaultMode
        - DownwardAPIVolumeSource.defaultMode
        - ProjectedVolumeSource.defaultMode
        - KeyToPath.mode
        - DownwardAPIVolumeFile.mode
      require: self >= 0 && self <= 511
      message: ${self} is not a file mode, which is from 0 to 0777 (511 in decimal).
      fix: Write octal with a leading zero, as in 0644. JSON needs the decimal number, 420.

    - name: volume-file
      reason: The kubelet writes these files inside the volume.
      each: Volume
      checks:
        - each:
            [
              "configMap.items[]",
              "secret.items[]",
              "projected.sources[].configMap.items[]",
              "projected.sources[].secret.items[]",
            ]
          fields:
            key: { required: true }
            path: { required: true, format: volume-path }
        - each: ["downwardAPI.items[]", "projected.sources[].downwardAPI.items[]"]
          fields:
            .: { exactlyOne: [fieldRef, resourceFieldRef] }
            path: { required: true, format: volume-path }

    - name: projected-volume
      reason: The sources share one folder.
      each: ProjectedVolumeSource
      checks:
        - each: sources[]
          fields:
            .: { atMostOne: [configMap, secret, downwardAPI, serviceAccountToken, clusterTrustBundle, podCertificate] }
            configMap.name, secret.name: { required: true }
            serviceAccountToken.path: { required: true, format: volume-path }
            serviceAccountToken.expirationSeconds: { min: 600, max: 4294967296 }
        - each:
            ["sources[].configMap.items[].path", "sources[].secret.items[].path", "sources[].downwardAPI.items[].path"]
          uniqueBy: self
          message: Another file of this volume is already at ${quote(self)}.
          fix: Give each file its own path.

    - name: overlapping-files
      reason: One of the two files is lost.
      action: warn
      each: [ConfigMapVolumeSource, SecretVolumeSource, DownwardAPIVolumeSource, ProjectedVolumeSource]
      kubernetes: ">=1.32"
      variables:
        projections: dyn(self).?sources.orValue([]).map(source, source.transformList(kind, each, each)).flatten()
        # A token is one file, and the other sources list theirs.
        files: (variables.projections + [dyn(self)]).map(source, source.?items.orValue([source])).flatten()
        # Each ends with exactly one slash.
        paths: variables.files.map(file, has(file.path), file.path.find('(?s)^.*[^/]') + '/').sort()
      require: variables.paths.all(index, path, index == 0 || !path.startsWith(variables.paths[index - 1]))
      message: Two files of this volume have the same path, or one is inside the other.
      fix: Give each file its own path.

    - name: empty-projection
      reason: It adds nothing to the volume.
      action: warn
      each: VolumeProjection
      kubernetes: ">=1.32"
      require: dyn(self).size() > 0
      message: The source is empty.
      fix: Remove it, or check the indentation of what follows it.
