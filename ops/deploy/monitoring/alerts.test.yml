# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: the metrics end
    interval: 1m
    input_series:
      - series: postroom_database_up
        values: 1x10 stale
    alert_rule_test:
      - {alertname: PostroomMetricsAbsent, eval_time: 14m}
      - alertname: PostroomMetricsAbsent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No sweeper serves metrics, so retries may have stopped too."
              runbook: docs/runbook.md#postroommetricsabsent
  - name: one sweeper loses Postgres, and then the other
    interval: 1m
    input_series:
      - series: postroom_database_up{instance="a"}
        values: 0x20
      - series: postroom_database_up{instance="b"}
        values: 1x9 0x10
    alert_rule_test:
      - {alertname: PostroomDatabaseDown, eval_time: 11m}
      - alertname: PostroomDatabaseDown
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No sweeper can read Postgres."
              runbook: docs/runbook.md#postroomdatabasedown
  - name: Redis restarts, and later stays down
    interval: 1m
    input_series:
      - series: postroom_redis_up
        values: 1 0 1 1 0x10
    alert_rule_test:
      - {alertname: PostroomRedisDown, eval_time: 2m}
      - alertname: PostroomRedisDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No sweeper can reach Redis."
              runbook: docs/runbook.md#postroomredisdown
  - name: a pool goes, and Flower is not run
    interval: 1m
    input_series:
      - series: postroom_processes_listening{process="delivery"}
        values: 2 1 0x10
      - series: postroom_processes_listening{process="flower"}
        values: 0x12
    alert_rule_test:
      - {alertname: PostroomProcessMissing, eval_time: 6m}
      - alertname: PostroomProcessMissing
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, process: delivery}
            exp_annotations:
              summary: "No delivery process is listening."
              runbook: docs/runbook.md#postroomprocessmissing
  - name: a wait grows
    interval: 1m
    input_series:
      - series: postroom_queue_wait_seconds{queue="validation"}
        values: 0+60x30
    alert_rule_test:
      - {alertname: PostroomQueueSlow, eval_time: 25m}
      - alertname: PostroomQueueSlow
        eval_time: 27m
        exp_alerts:
          - exp_labels: {severity: warning, queue: validation}
            exp_annotations:
              summary: "A job has been ready in validation for over 15 minutes."
              runbook: docs/runbook.md#postroomqueueslow
  - name: two queues are behind, and one of them moves
    interval: 1m
    input_series:
      - series: postroom_queue_wait_seconds{queue="validation"}
        values: 0+60x30
      - series: postroom_queue_wait_seconds{queue="delivery"}
        values: 0+60x30
      - series: postroom_recent_attempts{queue="validation",outcome="done"}
        values: 9x30
      - series: postroom_recent_attempts{queue="validation",outcome="retry"}
        values: 0x30
      - series: postroom_recent_attempts{queue="delivery",outcome="done"}
        values: 0x30
    alert_rule_test:
      - {alertname: PostroomQueueStalled, eval_time: 15m}
      - alertname: PostroomQueueStalled
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical, queue: delivery}
            exp_annotations:
              summary: "Jobs are ready in delivery, and none ends."
              runbook: docs/runbook.md#postroomqueuestalled
  - name: two queues hold an old job, and one is paused
    interval: 1m
    input_series:
      - series: postroom_queue_oldest_seconds{queue="extraction"}
        values: 22000x20
      - series: postroom_queue_oldest_seconds{queue="delivery"}
        values: 22000x20
      - series: postroom_queue_paused{queue="delivery"}
        values: 1x20
      - series: postroom_queue_paused{queue="extraction"}
        values: 0x20
    alert_rule_test:
      - {alertname: PostroomJobOld, eval_time: 14m}
      - alertname: PostroomJobOld
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, queue: extraction}
            exp_annotations:
              summary: "A job in extraction is over six hours old."
              runbook: docs/runbook.md#postroomjobold
  - name: a pause is forgotten
    interval: 1m
    input_series:
      - series: postroom_queue_paused{queue="delivery"}
        values: 1x130
      - series: postroom_queue_paused{queue="extraction"}
        values: 0x130
    alert_rule_test:
      - {alertname: PostroomQueuePaused, eval_time: 119m}
      - alertname: PostroomQueuePaused
        eval_time: 121m
        exp_alerts:
          - exp_labels: {severity: warning, queue: delivery}
            exp_annotations:
              summary: "delivery has been paused for two hours."
              runbook: docs/runbook.md#postroomqueuepaused
  - name: two sweepers report one failure
    interval: 1m
    input_series:
      - series: postroom_failed_jobs{queue="delivery",error_type="webhook_refused",instance="a",pod="a"}
        values: 1x10
      - series: postroom_failed_jobs{queue="delivery",error_type="webhook_refused",instance="b",pod="b"}
        values: 1x10
    alert_rule_test:
      - {alertname: PostroomJobsFailed, eval_time: 4m}
      - alertname: PostroomJobsFailed
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, queue: delivery, error_type: webhook_refused}
            exp_annotations:
              summary: "Jobs in delivery have failed with webhook_refused."
              runbook: docs/runbook.md#postroomjobsfailed
  - name: one pool loses a worker once, and another again and again
    interval: 1m
    input_series:
      - series: postroom_recent_errors{queue="validation",error_type="worker_lost"}
        values: 2x20
      - series: postroom_recent_errors{queue="delivery",error_type="worker_lost"}
        values: 9x4 stale
    alert_rule_test:
      - {alertname: PostroomWorkersDying, eval_time: 14m}
      - alertname: PostroomWorkersDying
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, queue: validation, error_type: worker_lost}
            exp_annotations:
              summary: "Workers of validation keep dying."
              runbook: docs/runbook.md#postroomworkersdying
  - name: an outage lasts, while its error changes
    interval: 1m
    input_series:
      - series: postroom_outage_seconds{queue="delivery",lane="subscriber:erp",error_type="a"}
        values: 0+60x11 stale
      - series: postroom_outage_seconds{queue="delivery",lane="subscriber:erp",error_type="b"}
        values: _x12 720+60x5
    alert_rule_test:
      - {alertname: PostroomOutage, eval_time: 10m}
      - alertname: PostroomOutage
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: critical, queue: delivery, lane: "subscriber:erp"}
            exp_annotations:
              summary: "What delivery subscriber:erp depends on is down."
              runbook: docs/runbook.md#postroomoutage
  - name: a model stays down
    interval: 1m
    input_series:
      - series: postroom_model_outage_seconds{model="groq:small"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: PostroomModelDown, eval_time: 15m}
      - alertname: PostroomModelDown
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning, model: "groq:small"}
            exp_annotations:
              summary: "The hosted model groq:small is down."
              runbook: docs/runbook.md#postroommodeldown
  - name: one fleet spends, and another has no budget
    interval: 1m
    input_series:
      - series: postroom_model_spent_today_dollars{job="a"}
        values: 0+1x20
      - series: postroom_model_budget_dollars{job="a"}
        values: 10x20
      - series: postroom_model_spent_today_dollars{job="b"}
        values: 0x20
      - series: postroom_model_budget_dollars{job="b"}
        values: 0x20
    alert_rule_test:
      - {alertname: PostroomModelBudgetNearlySpent, eval_time: 12m}
      - alertname: PostroomModelBudgetNearlySpent
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, job: a}
            exp_annotations:
              summary: "Hosted models have used 80% of today's budget."
              runbook: docs/runbook.md#postroommodelbudgetnearlyspent
  - name: a source fails briefly, and then for long
    interval: 1m
    input_series:
      - series: postroom_source_failing{source="imap:a/INBOX",kind="imap"}
        values: 1x4 0 1x20
    alert_rule_test:
      - {alertname: PostroomSourceFailing, eval_time: 20m}
      - alertname: PostroomSourceFailing
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, source: "imap:a/INBOX", kind: imap}
            exp_annotations:
              summary: "The source imap:a/INBOX is failing."
              runbook: docs/runbook.md#postroomsourcefailing
  - name: a source falls silent, beside a sound one, a failing one and a quiet LMTP
    interval: 1m
    input_series:
      - series: postroom_source_last_fetch_timestamp_seconds{source="imap:a/INBOX",kind="imap"}
        values: 1x50
      - series: postroom_source_last_fetch_timestamp_seconds{source="imap:b/INBOX",kind="imap"}
        values: 0+60x50
      - series: postroom_source_last_fetch_timestamp_seconds{source="imap:c/INBOX",kind="imap"}
        values: 1x50
      - series: postroom_source_failing{source="imap:c/INBOX",kind="imap"}
        values: 1x50
      - series: postroom_source_last_fetch_timestamp_seconds{source="lmtp",kind="lmtp"}
        values: 1x50
    alert_rule_test:
      - {alertname: PostroomSourceStale, eval_time: 39m}
      - alertname: PostroomSourceStale
        eval_time: 42m
        exp_alerts:
          - exp_labels: {severity: critical, source: "imap:a/INBOX", kind: imap}
            exp_annotations:
              summary: "The source imap:a/INBOX has not fetched for half an hour."
              runbook: docs/runbook.md#postroomsourcestale
  - name: a mail is left in the inbox
    interval: 1m
    input_series:
      - series: postroom_items_waiting_oldest_seconds{state="review"}
        values: 259000+60x70
    alert_rule_test:
      - {alertname: PostroomReviewOverdue, eval_time: 60m}
      - alertname: PostroomReviewOverdue
        eval_time: 66m
        exp_alerts:
          - exp_labels: {severity: warning, state: review}
            exp_annotations:
              summary: "Mail that is three days old waits for review."
              runbook: docs/runbook.md#postroomreviewoverdue
  - name: a few mails miss, then many of far more, then most
    interval: 1m
    input_series:
      - series: postroom_recent_dispositions{disposition="no_anchor"}
        values: 3x39 30x80
      - series: postroom_recent_items{state="review"}
        values: 3x39 30x80
      - series: postroom_recent_items{state="done"}
        values: 0x39 99x39 5x40
    alert_rule_test:
      - {alertname: PostroomMailUnanchored, eval_time: 109m}
      - alertname: PostroomMailUnanchored
        eval_time: 111m
        exp_alerts:
          - exp_labels: {severity: warning, disposition: no_anchor}
            exp_annotations:
              summary: "Most new mail matches no record."
              runbook: docs/runbook.md#postroommailunanchored
