apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: runnable }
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
        selector: { matchLabels: { app: web } }
        template:
          metadata: { labels: { app: web } }
          spec: { containers: [{ name: web, image: "nginx:1.27" }] }
    cronJob:
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: report }
      spec: { schedule: "0 0 29 2 *" }
  cases:
    - name: limits with units
      set:
        spec.containers[0].resources.limits: { memory: 512Mi, ephemeral-storage: 1Gi }
    - name: a memory limit in thousandths
      set:
        spec.containers[0].resources.limits.memory: 512m
      expect: ["tiny-memory-limit at spec.containers[0].resources.limits.memory"]
    - name: a memory limit in bytes
      set:
        spec.containers[0].resources.limits.memory: 512
      expect: ["tiny-memory-limit at spec.containers[0].resources.limits.memory"]
    - name: a large limit in thousandths
      set:
        spec.containers[0].resources.limits.memory: 1288490188800m
    - name: Ceph and git while nodes mount them
      kubernetes: "1.30"
      set: &oldVolumes
        spec.volumes: [{ name: data, cephfs: { monitors: [a] } }, { name: code, gitRepo: { repository: a } }]
    - name: Ceph once it is removed, and git once it is off
      kubernetes: "1.33"
      set: *oldVolumes
      expect:
        - removed-volume-plugin at spec.volumes[0].cephfs
        - disabled-volume-plugin at spec.volumes[1].gitRepo
    - name: git once its gate is locked
      kubernetes: "1.36"
      set:
        spec.volumes: [{ name: code, gitRepo: { repository: a } }]
      expect: ["removed-volume-plugin at spec.volumes[0].gitRepo"]
    - name: a memory limit of zero is none
      set:
        spec.containers[0].resources.limits.memory: 0
    - name: a storage limit in thousandths
      set:
        spec.containers[0].resources.limits.ephemeral-storage: 500m
      expect: ["tiny-storage-limit at spec.containers[0].resources.limits.ephemeral-storage"]
    - name: user 0 under the Pod's runAsNonRoot
      set:
        spec.securityContext.runAsNonRoot: true
        spec.containers[0].securityContext.runAsUser: 0
      expect: ["root-forbidden at spec.containers[0].securityContext.runAsUser"]
    - name: a container that lifts runAsNonRoot
      set:
        spec.securityContext: { runAsNonRoot: true, runAsUser: 0 }
        spec.containers[0].securityContext.runAsNonRoot: false
    - name: probes on a declared port
      set:
        spec.containers[0].ports: [{ name: http, containerPort: 80 }]
        spec.containers[0].readinessProbe.httpGet.port: http
        spec.containers[0].livenessProbe.tcpSocket.port: http
    - name: a readiness probe on a missing port
      set:
        spec.containers[0].ports: [{ name: http, containerPort: 80 }]
        spec.containers[0].readinessProbe.httpGet.port: htttp
      expect:
        - { rule: probe-port, path: "spec.containers[0].readinessProbe.httpGet.port", message: 'Did you mean "http"?' }
    - name: a liveness probe on a missing port
      set:
        spec.containers[0].livenessProbe.tcpSocket.port: http
      expect: ["liveness-port at spec.containers[0].livenessProbe.tcpSocket.port"]
    - name: a StatefulSet name of 52 characters
      object: deployment
      set:
        kind: StatefulSet
        metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
    - name: a StatefulSet name of 53 characters
      object: deployment
      set:
        kind: StatefulSet
        metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
      expect: [stateful-set-name-risk at metadata.name]
    - name: a StatefulSet name of 56 characters
      object: deployment
      set:
        kind: StatefulSet
        metadata.name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
      expect: [stateful-set-name at metadata.name]
    - name: a plain template
      object: deployment
    - name: a padded image in a template
      object: deployment
      set:
        spec.template.spec.containers[0].image: "nginx "
      expect: ["refused-pods at spec.template.spec.containers[0].image"]
    - name: a blank image that OpenShift fills in
      object: deployment
      set:
        apiVersion: apps.openshift.io/v1
        kind: DeploymentConfig
        spec.template.spec.containers[0].image: " "
    - name: gates and a node
      object: deployment
      set:
        spec.template.spec.nodeName: a
        spec.template.spec.schedulingGates: [{ name: hold }]
      expect: [refused-pods at spec.template.spec.schedulingGates]
    - name: an overhead with no class
      object: deployment
      set:
        spec.template.spec.overhead.cpu: 1
      expect: [refused-pods at spec.template.spec.overhead]
    - name: one port twice on the node's network
      object: deployment
      set:
        spec.template.spec.hostNetwork: true
        spec.template.spec.containers[0].ports: [{ containerPort: 80 }, { containerPort: 80 }]
      expect: ["refused-pods at spec.template.spec.containers[0].ports[1].containerPort"]
    - name: a priority in a template
      object: deployment
      set:
        spec.template.spec.priority: 5
      expect: [template-priority at spec.template.spec.priority]
    - name: a repository in capitals
      set:
        spec.containers[0].image: Nginx
      expect: ["image-name at spec.containers[0].image"]
    - name: a command in words
      set:
        spec.containers[0].command: [sh, -c, echo hello]
    - name: a command in one word
      set:
        spec.containers[0].command: [sh -c date]
      expect: ["command-in-one-word at spec.containers[0].command[0]"]
    - name: a variable after the one it uses
      set:
        spec.containers[0].env: [{ name: HOST, value: db }, { name: URL, value: "$(HOST):$(PORT)" }]
    - name: a variable before the one it uses
      set:
        spec.containers[0].env: [{ name: URL, value: "$(HOST):5432" }, { name: HOST, value: db }]
      expect: ["variable-order at spec.containers[0].env[0].value"]
    - name: an octal mode
      set:
        spec.volumes: [{ name: keys, secret: { secretName: keys, defaultMode: 0400 } }]
    - name: a decimal mode
      set:
        spec.volumes: [{ name: keys, secret: { secretName: keys, defaultMode: 400 } }]
      expect: [{ rule: decimal-file-mode, path: "spec.volumes[0].secret.defaultMode", message: 620 in octal }]
    - name: a capability
      set:
        spec.containers[0].securityContext.capabilities.add: [NET_ADMIN]
    - name: a capability with its prefix
      set:
        spec.containers[0].securityContext.capabilities.add: [CAP_NET_ADMIN]
      expect: ["capability-prefix at spec.containers[0].securityContext.capabilities.add[0]"]
    - name: a leap day
      object: cronJob
    - name: the 30th of February
      object: cronJob
      set:
        spec.schedule: "0 0 30 2 *"
      expect: [date-never-comes at spec.schedule]
    - name: a preemption policy in a template
      object: deployment
      set:
        spec.template.spec.preemptionPolicy: Never
      expect: [template-priority at spec.template.spec.preemptionPolicy]
