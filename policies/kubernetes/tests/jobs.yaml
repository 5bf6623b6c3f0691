apiVersion: kubeverdict/v1
kind: PolicyTests
metadata: { module: kubernetes }
spec:
  kubernetes: "1.34"
  objects:
    job:
      apiVersion: batch/v1
      kind: Job
      metadata: { name: report }
      spec:
        template:
          spec:
            restartPolicy: Never
            containers: [{ name: report, image: busybox:1.37 }]
    cronJob:
      apiVersion: batch/v1
      kind: CronJob
      metadata: { name: report }
      spec:
        schedule: "*/15 9-17 * jan,JUL mon-fri"
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: OnFailure
                containers: [{ name: report, image: busybox:1.37 }]
  cases:
    - name: an Indexed Job with policies
      set:
        spec.completionMode: Indexed
        spec.completions: 5
        spec.backoffLimitPerIndex: 1
        spec.maxFailedIndexes: 2
        spec.podFailurePolicy.rules:
          [
            { action: FailIndex, onExitCodes: { containerName: report, operator: In, values: [1, 42] } },
            { action: Ignore, onPodConditions: [{ type: DisruptionTarget }] },
          ]
        spec.successPolicy.rules: [{ succeededIndexes: "0,2-3", succeededCount: 3 }]
    - name: a CronJob with a zone
      object: cronJob
      set:
        spec.timeZone: Asia/Kolkata
    - name: a negative backoff limit
      set:
        spec.backoffLimit: -1
      expect: [job at spec.backoffLimit]
    - name: no restart policy
      set:
        spec.template.spec.restartPolicy: null
      expect: [job-restart-policy at spec.template.spec.restartPolicy]
    - name: a long name
      set:
        metadata.name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      expect: [job-name at metadata.name, name-with-dots at metadata.name]
    - name: a selector of its own
      set:
        spec.selector.matchLabels.app: a
        spec.template.metadata.labels.app: a
      expect: [job-selector at spec.selector]
    - name: a manual selector
      set:
        spec.manualSelector: true
        spec.selector.matchLabels.app: a
        spec.template.metadata.labels.app: a
    - name: Indexed with only parallelism
      set:
        spec.completionMode: Indexed
        spec.parallelism: 2
      expect: [indexed-job at spec.completions]
    - name: exit codes out of order
      set:
        spec.podFailurePolicy.rules: [{ action: Ignore, onExitCodes: { operator: In, values: [2, 1] } }]
      expect: ["pod-failure-policy at spec.podFailurePolicy.rules[0].onExitCodes.values"]
    - name: an index past the last
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.successPolicy.rules: [{ succeededIndexes: 0-2 }]
      expect: ["success-policy at spec.successPolicy.rules[0].succeededIndexes"]
    - name: a new image
      was: {}
      set:
        spec.template.spec.containers[0].image: busybox:1.38
      expect: ["job-update at spec.template.spec.containers[0].image"]
    - name: a node selector for a suspended Job
      was:
        spec.suspend: true
      set:
        spec.template.spec.nodeSelector: { disk: ssd }
    - name: a zone in lowercase
      object: cronJob
      set:
        spec.timeZone: europe/paris
      expect: [cron-job at spec.timeZone]
    - name: an abbreviation for a zone
      object: cronJob
      set:
        spec.timeZone: PST
      expect: [cron-job at spec.timeZone]
    - name: a name of 53 characters
      object: cronJob
      set:
        metadata.name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      expect: [cron-job at metadata.name]
    - name: six fields
      object: cronJob
      set:
        spec.schedule: "0 0 * * * *"
      expect: [schedule at spec.schedule]
    - name: Sunday as 7
      object: cronJob
      set:
        spec.schedule: "0 0 * * 7"
      expect: [schedule at spec.schedule]
    - name: a zone in the schedule
      object: cronJob
      set:
        spec.schedule: "TZ=UTC 0 0 * * *"
      expect: [schedule at spec.schedule]
    - name: manualSelector cannot be turned off
      was: { spec.manualSelector: true, spec.selector.matchLabels.app: a, spec.template.metadata.labels.app: a }
      set: { spec.manualSelector: false }
      expect: [job-selector at spec.manualSelector]
    - name: negative counts, and unknown modes
      set:
        spec.parallelism: -1
        spec.completions: -1
        spec.activeDeadlineSeconds: -1
        spec.ttlSecondsAfterFinished: -1
        spec.completionMode: Ordered
        spec.podReplacementPolicy: Always
      expect:
        - job at spec.activeDeadlineSeconds
        - job at spec.completionMode
        - job at spec.completions
        - job at spec.parallelism
        - job at spec.podReplacementPolicy
        - job at spec.ttlSecondsAfterFinished
    - name: a manager with a long name and no domain
      set:
        spec.managedBy: a
      repeat:
        spec.managedBy: 64
      expect: [job at spec.managedBy, job at spec.managedBy]
    - name: negative limits for indexes
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.backoffLimitPerIndex: -1
        spec.maxFailedIndexes: -1
      expect: [job at spec.backoffLimitPerIndex, job at spec.maxFailedIndexes]
    - name: a name with no room for the index
      set:
        metadata.name: a
        spec.completionMode: Indexed
        spec.completions: 2
      repeat:
        metadata.name: 62
      expect: [job-name at metadata.name]
    - name: a manual selector that matches nothing
      set:
        spec.manualSelector: true
        spec.selector.matchLabels.app: report
      expect: [job-selector at spec.selector]
    - name: a label that the server sets
      set:
        spec.template.metadata.labels.job-name: other
      expect: [job-selector at spec.template.metadata.labels.job-name]
    - name: the fields of an Indexed Job in another
      set:
        spec.backoffLimitPerIndex: 1
        spec.maxFailedIndexes: 1
        spec.successPolicy.rules: [{ succeededCount: 0 }]
      expect:
        - indexed-job at spec.backoffLimitPerIndex
        - indexed-job at spec.maxFailedIndexes
        - indexed-job at spec.successPolicy
    - name: too many indexes at once
      set:
        spec.completionMode: Indexed
        spec.completions: 5
        spec.parallelism: 100001
        spec.maxFailedIndexes: 100001
      expect:
        - indexed-job at spec.maxFailedIndexes
        - indexed-job at spec.maxFailedIndexes
        - indexed-job at spec.parallelism
    - name: a huge Job with no limit on failed indexes
      set:
        spec.completionMode: Indexed
        spec.completions: 100001
        spec.backoffLimitPerIndex: 1
        spec.parallelism: 10001
      expect:
        - indexed-job at spec.maxFailedIndexes
        - indexed-job at spec.parallelism
        - large-indexed-job at spec.parallelism
    - name: a huge Job with too high a limit on failed indexes
      set:
        spec.completionMode: Indexed
        spec.completions: 100001
        spec.backoffLimitPerIndex: 1
        spec.maxFailedIndexes: 10001
      expect: [indexed-job at spec.maxFailedIndexes]
    - name: a failure policy for Pods that restart, or are replaced early
      set:
        spec.template.spec.restartPolicy: OnFailure
        spec.podReplacementPolicy: TerminatingOrFailed
        spec.podFailurePolicy.rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }]
      expect: [pod-failure-policy at spec.podReplacementPolicy, pod-failure-policy at spec.template.spec.restartPolicy]
    - name: failure rules with missing parts
      set:
        spec.podFailurePolicy.rules: [{}, { action: Count, onExitCodes: {} }, { action: Count, onPodConditions: [{}] }]
      expect:
        - pod-failure-policy at spec.podFailurePolicy.rules[0]
        - pod-failure-policy at spec.podFailurePolicy.rules[0].action
        - pod-failure-policy at spec.podFailurePolicy.rules[1].onExitCodes.operator
        - pod-failure-policy at spec.podFailurePolicy.rules[1].onExitCodes.values
        - pod-failure-policy at spec.podFailurePolicy.rules[2].onPodConditions[0].type
    - name: failure rules with malformed parts
      set:
        spec.podFailurePolicy.rules[0]:
          action: Retry
          onExitCodes: { containerName: other, operator: Gt, values: [1, 1] }
        spec.podFailurePolicy.rules[1]: { action: FailIndex, onPodConditions: [{ type: a b, status: Maybe }] }
      expect:
        - pod-failure-policy at spec.podFailurePolicy.rules[0].action
        - pod-failure-policy at spec.podFailurePolicy.rules[0].onExitCodes.containerName
        - pod-failure-policy at spec.podFailurePolicy.rules[0].onExitCodes.operator
        - pod-failure-policy at spec.podFailurePolicy.rules[0].onExitCodes.values[1]
        - pod-failure-policy at spec.podFailurePolicy.rules[1].action
        - pod-failure-policy at spec.podFailurePolicy.rules[1].onPodConditions[0].status
        - pod-failure-policy at spec.podFailurePolicy.rules[1].onPodConditions[0].type
    - name: 21 failure rules
      set:
        spec.podFailurePolicy.rules: [{ action: Count, onPodConditions: [{ type: Ready }] }]
      repeat:
        spec.podFailurePolicy.rules: 21
      expect: [pod-failure-policy at spec.podFailurePolicy.rules]
    - name: too many conditions and exit codes
      set:
        spec.podFailurePolicy.rules[0]: { action: Count, onPodConditions: [{ type: Ready }] }
        spec.podFailurePolicy.rules[1]: { action: Count, onExitCodes: { operator: NotIn, values: [$i] } }
      repeat:
        spec.podFailurePolicy.rules[0].onPodConditions: 21
        spec.podFailurePolicy.rules[1].onExitCodes.values: 256
      expect:
        - pod-failure-policy at spec.podFailurePolicy.rules[0].onPodConditions
        - pod-failure-policy at spec.podFailurePolicy.rules[1].onExitCodes.values
    - name: a success policy with no rules
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.successPolicy: {}
      expect: [success-policy at spec.successPolicy.rules]
    - name: success rules that are empty or out of range
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.successPolicy.rules: [{}, { succeededCount: -1 }, { succeededCount: 3 }, { succeededIndexes: "0" }]
      repeat:
        spec.successPolicy.rules[3].succeededIndexes: 65537
      expect:
        - success-policy at spec.successPolicy.rules[0]
        - success-policy at spec.successPolicy.rules[1].succeededCount
        - success-policy at spec.successPolicy.rules[2].succeededCount
        - success-policy at spec.successPolicy.rules[3].succeededIndexes
        - success-policy at spec.successPolicy.rules[3].succeededIndexes
    - name: 21 success rules
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.successPolicy.rules: [{ succeededCount: 1 }]
      repeat:
        spec.successPolicy.rules: 21
      expect: [success-policy at spec.successPolicy.rules]
    - name: a Job that becomes Indexed, with policies
      was:
        spec.completions: 2
      set:
        spec.completionMode: Indexed
        spec.completions: 3
        spec.backoffLimitPerIndex: 1
        spec.managedBy: example.com/queue
        spec.podFailurePolicy.rules: [{ action: Count, onPodConditions: [{ type: Ready }] }]
        spec.successPolicy.rules: [{ succeededCount: 1 }]
      expect:
        - pod-failure-policy at spec.podReplacementPolicy
        - job-update at spec.backoffLimitPerIndex
        - job-update at spec.completionMode
        - job-update at spec.completions
        - job-update at spec.managedBy
        - job-update at spec.podFailurePolicy
        - job-update at spec.successPolicy
    - name: another manual selector
      was:
        spec.manualSelector: true
        spec.selector.matchLabels.app: report
        spec.template.metadata.labels: { app: report, run: a }
      set:
        spec.selector.matchLabels.run: a
      expect: [job-update at spec.selector.matchLabels.run]
    - name: another image for a suspended Job
      was:
        spec.suspend: true
      set:
        spec.template.spec.containers[0].image: busybox:1.38
      expect: ["job-update at spec.template.spec.containers[0].image"]
    - name: another image for a suspended Job on 1.36
      kubernetes: "1.36"
      was:
        spec.suspend: true
      set:
        spec.template.spec.containers[0].image: busybox:1.38
      expect: ["job-update at spec.template.spec.containers[0].image"]
    - name: a CronJob with no schedule, and settings out of range
      object: cronJob
      set:
        spec.schedule: null
        spec.concurrencyPolicy: Queue
        spec.startingDeadlineSeconds: -1
        spec.successfulJobsHistoryLimit: -1
        spec.failedJobsHistoryLimit: -1
        spec.jobTemplate.spec.manualSelector: true
      expect:
        - schedule at spec.schedule
        - cron-job at spec.concurrencyPolicy
        - cron-job at spec.failedJobsHistoryLimit
        - cron-job at spec.jobTemplate.spec.manualSelector
        - cron-job at spec.startingDeadlineSeconds
        - cron-job at spec.successfulJobsHistoryLimit
