apiVersion: kubeverdict/v1
kind: PolicyModule
metadata: { name: resource-bounds, version: 1.0.0 }
spec:
  description: Containers say what they need, and cannot take a node for themselves.
  params:
    requests:
      description: The resources that each container must request.
      type: array
      items: { type: string }
      default: [cpu, memory]
    limits:
      description: The resources that each container must limit. A CPU limit throttles, so it is not among them.
      type: array
      items: { type: string }
      default: [memory]
    most:
      description: The largest request or limit of a container, by resource.
      type: object
      additionalProperties: &quantity { type: string, pattern: "^[0-9]+([.][0-9]+)?([mkMGTPE]|[KMGTPE]i)?$" }
      default: {}
    mostMemoryRatio: { description: How many times its request a memory limit may be., type: integer, default: 4 }
    largestClaim: { <<: *quantity, description: The most storage that a claim may ask for., default: 10Ti }
  rules:
    - name: requests
      reason: The scheduler packs a node by requests, and a Pod without them is the first to be evicted.
      each: &containers ["PodSpec.containers[]", "PodSpec.initContainers[]"]
      variables:
        ownAndPods: "[self.resources, enclosing.PodSpec.?resources.orValue(self.resources)]"
        # A limit is also the request where there is none.
        missing: params.requests.filter(name, !variables.ownAndPods.exists(each, each.?requests[?name].or(each.?limits[?name]).hasValue()))
      require: variables.missing == []
      at: resources.requests
      message: Container ${quote(self.name)} requests no ${variables.missing.join(' or ')}.
      fix: Request what it uses under normal load.

    - name: limits
      reason: A container that leaks without a limit takes the other Pods of its node down with it.
      each: *containers
      variables:
        missing: params.limits.filter(name, !self.resources.?limits[?name].or(enclosing.PodSpec.?resources.limits[?name]).hasValue())
      require: variables.missing == []
      at: resources.limits
      message: Container ${quote(self.name)} has no limit on ${variables.missing.join(' or ')}.
      fix: Set a limit above its peak.

    - name: largest-amount
      reason: A container that asks for more than your nodes have stays Pending, or makes the autoscaler buy one.
      each: ["ResourceRequirements.requests[]", "ResourceRequirements.limits[]"]
      when: key in params.most
      require: "!quantity(self).isGreaterThan(quantity(params.most[key]))"
      message: ${self} of ${key} is more than the ${params.most[key]} allowed.
      fix: Lower it, or split the work over more Pods.

    - name: memory-overcommit
      reason: The node promises only the request, so Pods that grow far beyond it get each other killed.
      action: warn
      each: ResourceRequirements
      when: self.?requests.memory.hasValue() && self.?limits.memory.hasValue()
      require: >-
        quantity(self.limits.memory).asApproximateFloat() <=
        quantity(self.requests.memory).asApproximateFloat() * double(params.mostMemoryRatio)
      at: requests.memory
      message: The memory limit is more than ${params.mostMemoryRatio} times the request.
      fix: Raise the request.

    - name: empty-dir-size
      reason: An emptyDir without a limit can fill the node's disk or memory.
      action: warn
      each: EmptyDirVolumeSource
      require: has(self.sizeLimit)
      at: sizeLimit
      message: Volume ${quote(enclosing.Volume.name)} can grow without end.
      fix: Set sizeLimit.

    - name: claim-size
      reason: A volume is billed from the moment that it is made, and cannot shrink.
      each: PersistentVolumeClaimSpec.resources.requests.storage
      require: "!quantity(self).isGreaterThan(quantity(params.largestClaim))"
      message: ${self} is more than the ${params.largestClaim} allowed.
      fix: Ask for less. A claim can grow later.

    - name: finished-jobs
      reason: A finished Job and its Pods stay until someone deletes them.
      action: warn
      each: Job
      when: "!has(self.metadata.ownerReferences)"
      require: has(self.spec.ttlSecondsAfterFinished)
      at: spec.ttlSecondsAfterFinished
      message: Nothing cleans this Job up.
      fix: Set ttlSecondsAfterFinished.

    - name: overlapping-jobs
      reason: When a run hangs, each later one joins it.
      action: warn
      each: CronJobSpec
      require: self.concurrencyPolicy != 'Allow' || self.jobTemplate.spec.?activeDeadlineSeconds.hasValue()
      at: concurrencyPolicy
      message: Runs of this CronJob can pile up.
      fix: Set concurrencyPolicy to Forbid or Replace, or give the Job an activeDeadlineSeconds.
