# Alerts on Muster itself, for a scrape job called muster. See docs/monitoring.md.
# Each replica reports the same figures from the store, so those rules take the max over replicas.
groups:
  - name: muster
    rules:
      - alert: MusterDown
        expr: absent(up{job="muster"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Muster answers, so temporary changes are not being undone.
      - alert: MusterPartDown
        expr: muster_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.part }} is down for {{ $labels.instance }}. Run muster doctor."
      - alert: MusterUndoOverdue
        expr: max by (job) (muster_undo_overdue_seconds) > 300
        labels: {severity: critical}
        annotations:
          summary: A drill or a temporary change should have ended over 5 minutes ago. Run muster tasks.
      - alert: MusterLaneBehind
        # Tasks in the lane stuck wait for a cluster, and cards for a platform. Each has an alert of its own.
        expr: max by (job, lane) (muster_lane_wait_seconds{lane!~"stuck|card-.*"}) > 60
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Jobs in the lane {{ $labels.lane }} wait over a minute. Read the log, or add workers.
      - alert: MusterCardsUndelivered
        expr: max by (job, platform) (muster_card_wait_seconds) > 300
        labels: {severity: warning}
        annotations:
          summary: A card has waited over 5 minutes for {{ $labels.platform }}. Run muster doctor.
      - alert: MusterBreakerOpen
        # A breaker that is tried now and then is still not closed.
        expr: min by (job, breaker) (muster_breaker_state{state="closed"}) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Calls to {{ $labels.breaker }} have been failing for 10 minutes.
      - alert: MusterJobStale
        expr: max by (job, name) (muster_job_grade{grade=~"stale|ran-without-success"}) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The recurring job {{ $labels.name }} has not succeeded when it should have.
      - alert: MusterTasksFailing
        expr: max by (job) (increase(muster_tasks_finished_total{outcome="failed"}[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: Three or more tasks have failed in half an hour. Run muster tasks.
