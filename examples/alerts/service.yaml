# For a Prometheus that scrapes the service at /metrics. docs/cluster.md says what to do about each alert.
groups:
  - name: kubeverdict-service
    rules:
      - alert: KubeverdictServiceDown
        expr: absent(kubeverdict_service_storage_healthy)
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The service does not answer, or cannot read its registry." }
      - alert: KubeverdictStorageFailing
        expr: kubeverdict_service_storage_healthy == 0 or kubeverdict_service_cluster_readable == 0
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "The service's storage refuses reads or writes." }
      - alert: KubeverdictClusterSilent
        # Agents that were replaced stay listed for a while, so only the latest contact counts.
        expr: time() - max by (cluster) (kubeverdict_service_agent_last_contact_timestamp_seconds) > 60
        for: 5m
        labels: { severity: critical }
        annotations: { summary: "No agent of {{ $labels.cluster }} is in contact." }
      - alert: KubeverdictAgentFaulty
        expr: |
          kubeverdict_service_agent_faults > 0
          and time() - kubeverdict_service_agent_last_contact_timestamp_seconds < 60
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "{{ $labels.agent }} of {{ $labels.cluster }} reports a fault." }
      - alert: KubeverdictServiceFactsStale
        expr: kubeverdict_service_facts_fresh == 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "Rules that read {{ $labels.kind }} are skipped in {{ $labels.cluster }}." }
      - alert: KubeverdictServiceDecisionsLost
        expr: increase(kubeverdict_service_decisions_lost_total[10m]) > 0
        labels: { severity: warning }
        annotations: { summary: "The service drops decisions of {{ $labels.cluster }}." }
