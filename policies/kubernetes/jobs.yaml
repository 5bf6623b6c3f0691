apiVersion: kubeverdict/v1
kind: PolicyRules
metadata: { module: kubernetes }
spec:
  rules:
    - name: job
      reason: Counts and times cannot be negative.
      each: JobSpec
      fields:
        parallelism, completions, activeDeadlineSeconds, ttlSecondsAfterFinished: { min: 0 }
        backoffLimit, backoffLimitPerIndex, maxFailedIndexes: { min: 0 }
        completionMode: { enum: [NonIndexed, Indexed] }
        podReplacementPolicy: { enum: [TerminatingOrFailed, Failed] }
        managedBy: { format: domain-prefixed-path, maxSize: 63 }

    - name: job-restart-policy
      reason: A Pod that always restarts never completes.
      each: JobSpec.template.spec
      require: self.restartPolicy != 'Always'
      at: restartPolicy
      message: The Pods of a Job cannot restart Always, which is the default.
      fix: Set restartPolicy to Never or OnFailure.
      mend: { set: { restartPolicy: OnFailure } }

    - name: job-name
      reason: The name becomes a label of the Pods, and the host name of those with an index.
      each: Job
      when: has(self.metadata.name)
      checks:
        - require: self.spec.manualSelector || self.metadata.name.size() <= 63
          at: metadata.name
          message: The name of a Job can have at most 63 characters.
          fix: Shorten it.
        - when: self.spec.completionMode == 'Indexed' && self.spec.?completions.orValue(0) > 0
          require: (self.metadata.name + '-' + string(self.spec.completions - 1)).hasFormat('dns-label')
          at: metadata.name
          message: With the last index after it, the name is not a host name.
          fix: Shorten it, and use no dots.

    - name: job-selector
      reason: The server labels the Pods of each Job with its name and its UID, so that no two Jobs share any.
      each: Job.spec
      variables:
        labels: self.template.metadata.?labels.orValue({})
        name: object.metadata.?name.orValue('')
        generated: >-
          {'job-name': variables.name, 'batch.kubernetes.io/job-name': variables.name,
           'controller-uid': object.metadata.uid, 'batch.kubernetes.io/controller-uid': object.metadata.uid}
      checks:
        - when: self.manualSelector
          require: has(self.selector) && self.selector.selects(variables.labels)
          at: selector
          message: With manualSelector, a Job needs a selector that matches the labels of its template.
          fix: Remove manualSelector, and the server makes a selector.
        - when: oldSelf != null && oldSelf.manualSelector
          require: self.manualSelector
          at: manualSelector
          message: The Job lacks the labels that the server would have made.
          fix: Keep manualSelector.
        - when: "!self.manualSelector && oldSelf == null"
          require: self.selector.selects(variables.generated)
          at: selector
          message: The server makes the selector of a Job.
          fix: Remove selector.
        - each: template.metadata.labels[]
          when: "!object.spec.manualSelector && oldObject == null && key in variables.generated"
          require: self == variables.generated[key]
          message: The server sets the label ${key} itself.
          fix: Remove the label.

    - name: indexed-job
      reason: The status of a Job lists its indexes, and must fit in the object.
      each: JobSpec
      variables:
        isIndexed: self.?completionMode.orValue('') == 'Indexed'
      checks:
        - when: "!variables.isIndexed"
          fields:
            backoffLimitPerIndex, maxFailedIndexes, successPolicy: { forbidden: true }
          message: Only an Indexed Job can have this field.
          fix: Remove it, or set completionMode to Indexed.
        - when: variables.isIndexed
          fields:
            completions: { required: true }
            parallelism, maxFailedIndexes: { max: 100000 }
        - when: variables.isIndexed && has(self.backoffLimitPerIndex) && self.?completions.orValue(0) > 100000
          fields:
            maxFailedIndexes: { required: true, max: 10000 }
            parallelism: { max: 10000 }
        - when: variables.isIndexed && has(self.maxFailedIndexes)
          require: has(self.backoffLimitPerIndex) && self.maxFailedIndexes <= self.?completions.orValue(self.maxFailedIndexes)
          at: maxFailedIndexes
          message: maxFailedIndexes needs backoffLimitPerIndex, and cannot be more than completions.
          fix: Set backoffLimitPerIndex, or lower maxFailedIndexes.

    - name: large-indexed-job
      reason: The status of a Job lists its indexes, and may outgrow the object when many fail.
      action: warn
      each: JobSpec.parallelism
      when: self > 10000 && enclosing.JobSpec.?completionMode == optional.of('Indexed')
      require: enclosing.JobSpec.?completions.orValue(0) <= 100000
      message: With over 100000 completions and over 10000 Pods at once, the Job may lose track of its indexes.
      fix: Lower parallelism to 10000, or split the Job.

    - name: pod-failure-policy
      reason: The policy judges Pods that have ended.
      each: JobSpec
      when: has(self.podFailurePolicy)
      variables:
        job: self
        pod: self.template.spec
      checks:
        - fields:
            podFailurePolicy.rules: { maxSize: 20 }
        - require: variables.pod.restartPolicy != 'OnFailure'
          at: template.spec.restartPolicy
          message: With a podFailurePolicy, containers cannot restart.
          fix: Set restartPolicy to Never.
        - require: self.?podReplacementPolicy.orValue('') != 'TerminatingOrFailed'
          at: podReplacementPolicy
          message: With a podFailurePolicy, a Pod is replaced only when it has failed.
          fix: Use Failed.
        - each: podFailurePolicy.rules[]
          fields:
            .: { exactlyOne: [onExitCodes, onPodConditions] }
            action: { required: true, enum: [FailJob, FailIndex, Ignore, Count] }
            onExitCodes.operator: { required: true, enum: [In, NotIn] }
            onExitCodes.values: { required: true, maxSize: 255, unique: true }
            onPodConditions: { maxSize: 20 }
            onPodConditions[].type: { required: true, format: qualified-name }
            onPodConditions[].status: { enum: ["True", "False", Unknown] }
        - each: podFailurePolicy.rules[].action
          require: self != 'FailIndex' || has(variables.job.backoffLimitPerIndex)
          message: FailIndex needs backoffLimitPerIndex.
          fix: Set backoffLimitPerIndex, or use FailJob.
        - each: podFailurePolicy.rules[].onExitCodes
          when: has(self.values)
          require: self.values.isSorted() && !(self.operator == 'In' && 0 in self.values)
          at: values
          message: The exit codes must be in ascending order, and In cannot list 0.
          fix: Sort them, and leave out 0.
        - each: podFailurePolicy.rules[].onExitCodes.containerName
          require: (variables.pod.?containers.orValue([]) + variables.pod.?initContainers.orValue([])).exists(c, c.name == self)
          message: The template has no container named ${quote(self)}.
          fix: Correct the name, or remove it to match any container.

    - name: success-policy
      reason: Each rule must be one that the Job can meet.
      each: SuccessPolicy
      variables:
        completions: enclosing.JobSpec.?completions.orValue(0)
      checks:
        - fields:
            rules: { required: true, maxSize: 20 }
            rules[]: { atLeastOne: [succeededIndexes, succeededCount] }
            rules[].succeededCount: { min: 0 }
            rules[].succeededIndexes: { maxSize: 65536 }
        - each: rules[].succeededIndexes
          when: self != ''
          variables:
            isWellFormed: self.split(',').all(range, range.matches('^[+]?[0-9]{1,10}(-[+]?[0-9]{1,10})?$'))
            indexes: self.replace('-', ',').split(',').map(index, int(index))
            isAscending: variables.indexes.all(at, index, at == 0 || index > variables.indexes[at - 1])
          require: variables.isWellFormed && variables.isAscending && variables.indexes.max() < variables.completions
          message: ${quote(self)} is not a list of ascending indexes below ${variables.completions}.
          fix: Write indexes and ranges, as in 0,2-4.
        - each: rules[]
          when: has(self.succeededCount) && self.?succeededIndexes.orValue('').matches('^([0-9]{1,10}([-,]|$))*$')
          variables:
            ranges: self.succeededIndexes.split(',').filter(range, range != '').map(range, range.split('-').map(index, int(index)))
            listed: variables.ranges.map(ends, ends.max() - ends.min() + 1).sum()
          require: "self.succeededCount <= (has(self.succeededIndexes) ? variables.listed : variables.completions)"
          at: succeededCount
          message: succeededCount is more than the number of indexes.
          fix: Lower it.

    - name: job-update
      reason: The Pods that a Job has already counted were made from the old spec.
      each: Job.spec
      operations: [UPDATE]
      variables:
        isWaiting: oldSelf.suspend && !has(oldObject.status.startTime)
      checks:
        - fields:
            selector, completionMode, podFailurePolicy, backoffLimitPerIndex, managedBy, successPolicy:
              { immutable: true }
        # An Indexed Job can grow or shrink, when its parallelism goes along.
        - when: self.completionMode != 'Indexed' || self.?completions != self.?parallelism
          fields:
            completions: { immutable: true }
        - when: "!variables.isWaiting"
          fields:
            template: { immutable: true }
        - when: variables.isWaiting
          kubernetes: <1.36
          fields:
            template:
              immutableExcept:
                [
                  metadata.labels,
                  metadata.annotations,
                  spec.nodeSelector,
                  spec.affinity.nodeAffinity,
                  spec.tolerations,
                  spec.schedulingGates,
                ]
        - when: oldSelf.suspend
          kubernetes: ">=1.36"
          fields:
            template:
              immutableExcept:
                [
                  metadata.labels,
                  metadata.annotations,
                  spec.nodeSelector,
                  spec.affinity.nodeAffinity,
                  spec.tolerations,
                  spec.schedulingGates,
                  "spec.containers[].resources",
                  "spec.initContainers[].resources",
                ]
      fix: Give the new Job another name, or delete the old one first.

    - name: cron-job
      reason: The controller makes a Job for each run, named after the CronJob and the time.
      each: CronJob
      checks:
        - fields:
            spec.concurrencyPolicy: { enum: [Allow, Forbid, Replace] }
            spec.timeZone: { format: time-zone }
            spec.startingDeadlineSeconds, spec.successfulJobsHistoryLimit, spec.failedJobsHistoryLimit: { min: 0 }
        - require: self.metadata.?name.orValue('').size() <= 52
          at: metadata.name
          message: The name of a CronJob can have at most 52 characters, to leave room for the time of each run.
          fix: Shorten it.
        - each: [spec.jobTemplate.spec.selector, spec.jobTemplate.spec.manualSelector]
          require: dyn(self) == false
          message: The server makes the selector of each Job.
          fix: Remove ${key}.

    - name: schedule
      reason: The controller must be able to tell when the next run is.
      each: CronJobSpec
      variables:
        hasZone: self.schedule.matches('^(CRON_)?TZ=')
      checks:
        - when: "!variables.hasZone"
          fields:
            schedule: { required: true, format: schedule }
        - when: variables.hasZone
          require: "!has(self.timeZone) && (release < 29 || oldSelf != null && oldSelf.schedule.contains('TZ'))"
          at: schedule
          message: A schedule cannot name a time zone.
          fix: Move the zone to timeZone.
