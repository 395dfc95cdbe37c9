# Each alert is quiet just before its limit, and fires once after it.
rule_files: [../../deploy/prometheus-alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: up{job="muster", instance="a"}
        values: 1x9 0x30
      - series: up{job="muster", instance="b"}
        values: 1x19 0x20
    alert_rule_test:
      - {alertname: MusterDown, eval_time: 21m, exp_alerts: []}
      - alertname: MusterDown
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No replica of Muster answers, so temporary changes are not being undone.
  - interval: 1m
    input_series:
      - series: muster_up{job="muster", instance="a", part="queue"}
        values: 1 0 1x7 0x20
    alert_rule_test:
      - {alertname: MusterPartDown, eval_time: 11m, exp_alerts: []}
      - alertname: MusterPartDown
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, job: muster, instance: a, part: queue}
            exp_annotations:
              summary: queue is down for a. Run muster doctor.
  - interval: 1m
    input_series:
      - series: muster_undo_overdue_seconds{job="muster", instance="a"}
        values: 0+60x20
      - series: muster_undo_overdue_seconds{job="muster", instance="b"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: MusterUndoOverdue, eval_time: 5m, exp_alerts: []}
      - alertname: MusterUndoOverdue
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: muster}
            exp_annotations:
              summary: A drill or a temporary change should have ended over 5 minutes ago. Run muster tasks.
  - interval: 1m
    input_series:
      - series: muster_lane_wait_seconds{job="muster", lane="task"}
        values: 0+60x20
      - series: muster_lane_wait_seconds{job="muster", lane="stuck"}
        values: 0+60x20
      - series: muster_lane_wait_seconds{job="muster", lane="card-slack"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: MusterLaneBehind, eval_time: 3m, exp_alerts: []}
      - alertname: MusterLaneBehind
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: warning, job: muster, lane: task}
            exp_annotations:
              summary: Jobs in the lane task wait over a minute. Read the log, or add workers.
  - interval: 1m
    input_series:
      - series: muster_card_wait_seconds{job="muster", platform="slack"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: MusterCardsUndelivered, eval_time: 5m, exp_alerts: []}
      - alertname: MusterCardsUndelivered
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: muster, platform: slack}
            exp_annotations:
              summary: A card has waited over 5 minutes for slack. Run muster doctor.
  - interval: 1m
    input_series:
      - series: muster_breaker_state{job="muster", instance="a", breaker="cluster:prod", state="closed"}
        values: 1 0x20
      - series: muster_breaker_state{job="muster", instance="b", breaker="cluster:prod", state="closed"}
        values: 1x21
    alert_rule_test:
      - {alertname: MusterBreakerOpen, eval_time: 10m, exp_alerts: []}
      - alertname: MusterBreakerOpen
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: muster, breaker: "cluster:prod"}
            exp_annotations:
              summary: Calls to cluster:prod have been failing for 10 minutes.
  - interval: 1m
    input_series:
      - series: muster_job_grade{job="muster", name="clock", grade="stale"}
        values: 0 1x20
      - series: muster_job_grade{job="muster", name="pruning", grade="fresh"}
        values: 1x21
    alert_rule_test:
      - {alertname: MusterJobStale, eval_time: 5m, exp_alerts: []}
      - alertname: MusterJobStale
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: muster, name: clock}
            exp_annotations:
              summary: The recurring job clock has not succeeded when it should have.
  - interval: 1m
    input_series:
      - series: muster_tasks_finished_total{job="muster", outcome="failed"}
        values: 0x30 1 2x5 3x10
      - series: muster_tasks_finished_total{job="muster", outcome="done"}
        values: 0+5x50
    alert_rule_test:
      - {alertname: MusterTasksFailing, eval_time: 36m, exp_alerts: []}
      - alertname: MusterTasksFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: muster}
            exp_annotations:
              summary: Three or more tasks have failed in half an hour. Run muster tasks.
