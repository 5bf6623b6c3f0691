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
      expect: [job]
    - name: no restart policy
      set:
        spec.template.spec.restartPolicy: null
      expect: [job-restart-policy]
    - name: a long name
      set:
        metadata.name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      expect: [job-name, name-with-dots]
    - name: a selector of its own
      set:
        spec.selector.matchLabels.app: a
        spec.template.metadata.labels.app: a
      expect: [job-selector]
    - name: a manual selector
      set:
        spec.manualSelector: true
        spec.selector.matchLabels.app: a
        spec.template.metadata.labels.app: a
    - name: Indexed with only parallelism
      set:
        spec.completionMode: Indexed
        spec.parallelism: 2
      expect: [indexed-job]
    - name: exit codes out of order
      set:
        spec.podFailurePolicy.rules: [{ action: Ignore, onExitCodes: { operator: In, values: [2, 1] } }]
      expect: [pod-failure-policy]
    - name: an index past the last
      set:
        spec.completionMode: Indexed
        spec.completions: 2
        spec.successPolicy.rules: [{ succeededIndexes: 0-2 }]
      expect: [success-policy]
    - name: a new image
      was: {}
      set:
        spec.template.spec.containers[0].image: busybox:1.38
      expect: [{ rule: job-update, path: "spec.template.spec.containers[0].image" }]
    - name: a node selector for a suspended Job
      was:
        spec.suspend: true
      set:
        spec.template.spec.nodeSelector: { disk: ssd }
    - name: a zone in lowercase
      object: cronJob
      set:
        spec.timeZone: europe/paris
      expect: [cron-job]
    - name: an abbreviation for a zone
      object: cronJob
      set:
        spec.timeZone: PST
      expect: [cron-job]
    - name: a name of 53 characters
      object: cronJob
      set:
        metadata.name: xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx
      expect: [cron-job]
    - name: six fields
      object: cronJob
      set:
        spec.schedule: "0 0 * * * *"
      expect: [schedule]
    - name: Sunday as 7
      object: cronJob
      set:
        spec.schedule: "0 0 * * 7"
      expect: [schedule]
    - name: a zone in the schedule
      object: cronJob
      set:
        spec.schedule: "TZ=UTC 0 0 * * *"
      expect: [schedule]
    - name: manualSelector cannot be turned off
      was: { spec.manualSelector: true, spec.selector.matchLabels.app: a, spec.template.metadata.labels.app: a }
      set: { spec.manualSelector: false }
      expect: [job-selector]
