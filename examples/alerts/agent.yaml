# For a Prometheus that scrapes each agent at port 8080. docs/cluster.md says what to do about each alert.
groups:
  - name: kubeverdict-agent
    rules:
      - alert: KubeverdictNoAgent
        expr: absent(kubeverdict_canary_timestamp_seconds)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "No agent is running, or none is scraped." }
      - alert: KubeverdictCanaryLost
        expr: time() - kubeverdict_canary_timestamp_seconds > 120
        for: 2m
        labels: { severity: critical }
        annotations: { summary: "The API server does not reach the webhook." }
      - alert: KubeverdictReviewsFailing
        expr: increase(kubeverdict_review_failures_total[5m]) > 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "Reviews get no verdict from {{ $labels.instance }}." }
      - alert: KubeverdictCertificateExpiring
        expr: kubeverdict_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "The webhook's certificate expires within 14 days." }
      - alert: KubeverdictWebhookIncomplete
        expr: kubeverdict_webhook_missing_resources > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "The profile has rules for requests that the webhook is not sent." }
      - alert: KubeverdictOutOfContact
        expr: time() - kubeverdict_last_contact_timestamp_seconds > 60
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} cannot report to the service." }
      - alert: KubeverdictProfileBehind
        expr: kubeverdict_profile_current == 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} judges by another profile than the service." }
      - alert: KubeverdictFactsStale
        expr: kubeverdict_facts_fresh == 0 or kubeverdict_facts_fresh_in_service == 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Rules that read {{ $labels.kind }} are skipped." }
      - alert: KubeverdictTaskFailing
        expr: kubeverdict_task_failing == 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.task }} fails on {{ $labels.instance }}." }
      - alert: KubeverdictDecisionsLost
        expr: delta(kubeverdict_decisions_lost[10m]) > 0
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.instance }} drops decisions." }
      - alert: KubeverdictGlassBroken
        expr: kubeverdict_break_glass_expiry_timestamp_seconds > time()
        labels: { severity: warning }
        annotations: { summary: "Denials only warn in {{ $labels.scope }}." }
