apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: workload-wiring }
spec:
  rules:
    - name: volume-mode
      reason: >-
        The kubelet mounts only a Filesystem claim, and gives only a Block claim as a device (makeMounts and
        makeBlockVolumes). Reported in kubernetes-retired/external-storage#1095.
      action: warn
      needs: claims
      each: PersistentVolumeClaimVolumeSource.claimName
      variables:
        mode: facts.claims.within(variables.here).get(self).?spec.volumeMode.orValue('')
        containers: enclosing.PodSpec.?containers.orValue([]) + enclosing.PodSpec.?initContainers.orValue([])
        mounted: variables.containers.map(container, container.?volumeMounts.orValue([]).map(mount, mount.name)).flatten()
        devices: variables.containers.map(container, container.?volumeDevices.orValue([]).map(device, device.name)).flatten()
      when: variables.mode != '' && enclosing.PodSpec != null
      checks:
        - require: variables.mode != 'Block' || !(enclosing.Volume.name in variables.mounted)
          message: Claim ${quote(self)} is a raw block device, and a container mounts it.
          fix: List it under volumeDevices, or remove volumeMode from the claim.
        - require: variables.mode == 'Block' || !(enclosing.Volume.name in variables.devices)
          message: Claim ${quote(self)} is a file system, and a container takes it as a device.
          fix: "List it under volumeMounts, or give the claim volumeMode: Block."

    - name: named-volume
      reason: >-
        kube-controller-manager 1.34 leaves a claim Pending if the volume that it names does not satisfy it. Reported in
        kubernetes/kubernetes#58655.
      action: warn
      needs: volumes
      each: PersistentVolumeClaimSpec
      variables:
        volume: facts.volumes.get(self.volumeName).?spec.orValue({})
        class: variables.volume.?storageClassName.orValue('')
        capacity: string(variables.volume.?capacity.storage.orValue(''))
        request: string(self.?resources.requests.storage.orValue(''))
      # A volume that names its claim is bound with no such questions.
      when: has(self.volumeName) && has(variables.volume.accessModes) && !has(variables.volume.claimRef)
      checks:
        - require: self.?storageClassName.orValue(variables.class) == variables.class
          at: storageClassName
          message: Volume ${quote(self.volumeName)} is of the class ${quote(variables.class)}.
        - require: sets.contains(variables.volume.accessModes, self.?accessModes.orValue([]))
          at: accessModes
          message: Volume ${quote(self.volumeName)} offers only ${variables.volume.accessModes.join(' and ')}.
        - require: self.volumeMode == variables.volume.volumeMode
          at: volumeMode
          message: Volume ${quote(self.volumeName)} has the mode ${variables.volume.volumeMode}.
        - when: isQuantity(variables.capacity) && isQuantity(variables.request)
          require: "!quantity(variables.request).isGreaterThan(quantity(variables.capacity))"
          at: resources.requests.storage
          message: Volume ${quote(self.volumeName)} holds only ${variables.capacity}.
      fix: Make the claim and the volume agree.
