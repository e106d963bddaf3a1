# Each alert has an entry in docs/runbook.md, and a test in alerts.test.yml.
# Every sweeper reports the whole fleet, so `max` merges their copies.
groups:
  - name: postroom
    rules:
      - alert: PostroomMetricsAbsent
        expr: absent(postroom_database_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No sweeper serves metrics, so retries may have stopped too."
          runbook: docs/runbook.md#postroommetricsabsent
      - alert: PostroomDatabaseDown
        expr: max without (instance, pod) (postroom_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No sweeper can read Postgres."
          runbook: docs/runbook.md#postroomdatabasedown
      - alert: PostroomRedisDown
        expr: max without (instance, pod) (postroom_redis_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No sweeper can reach Redis."
          runbook: docs/runbook.md#postroomredisdown
      - alert: PostroomProcessMissing
        expr: max without (instance, pod) (postroom_processes_listening{process!="flower"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.process }} process is listening."
          runbook: docs/runbook.md#postroomprocessmissing
      - alert: PostroomQueueSlow
        expr: max without (instance, pod) (postroom_queue_wait_seconds) > 900
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A job has been ready in {{ $labels.queue }} for over 15 minutes."
          runbook: docs/runbook.md#postroomqueueslow
      - alert: PostroomQueueStalled
        expr: |-
          max without (instance, pod) (postroom_queue_wait_seconds) > 300
          unless
          max without (instance, pod, outcome) (postroom_recent_attempts) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Jobs are ready in {{ $labels.queue }}, and none ends."
          runbook: docs/runbook.md#postroomqueuestalled
      - alert: PostroomJobOld
        expr: |-
          max without (instance, pod) (postroom_queue_oldest_seconds) > 6 * 3600
          unless
          max without (instance, pod) (postroom_queue_paused) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A job in {{ $labels.queue }} is over six hours old."
          runbook: docs/runbook.md#postroomjobold
      - alert: PostroomQueuePaused
        expr: max without (instance, pod) (postroom_queue_paused) == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.queue }} has been paused for two hours."
          runbook: docs/runbook.md#postroomqueuepaused
      - alert: PostroomJobsFailed
        expr: max without (instance, pod) (postroom_failed_jobs) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Jobs in {{ $labels.queue }} have failed with {{ $labels.error_type }}."
          runbook: docs/runbook.md#postroomjobsfailed
      - alert: PostroomWorkersDying
        expr: max without (instance, pod) (postroom_recent_errors{error_type="worker_lost"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Workers of {{ $labels.queue }} keep dying."
          runbook: docs/runbook.md#postroomworkersdying
      - alert: PostroomOutage
        expr: max without (instance, pod, error_type) (postroom_outage_seconds) > 600
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "What {{ $labels.queue }} {{ $labels.lane }} depends on is down."
          runbook: docs/runbook.md#postroomoutage
      - alert: PostroomModelDown
        expr: max without (instance, pod) (postroom_model_outage_seconds) > 900
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "The hosted model {{ $labels.model }} is down."
          runbook: docs/runbook.md#postroommodeldown
      - alert: PostroomModelBudgetNearlySpent
        expr: |-
          max without (instance, pod) (postroom_model_spent_today_dollars)
          >= 0.8 * (max without (instance, pod) (postroom_model_budget_dollars) > 0)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Hosted models have used 80% of today's budget."
          runbook: docs/runbook.md#postroommodelbudgetnearlyspent
      - alert: PostroomSourceFailing
        expr: max without (instance, pod) (postroom_source_failing) == 1
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.source }} is failing."
          runbook: docs/runbook.md#postroomsourcefailing
      - alert: PostroomSourceStale
        expr: |-
          time() - max without (instance, pod) (postroom_source_last_fetch_timestamp_seconds{kind!="lmtp"}) > 1800
          unless
          max without (instance, pod) (postroom_source_failing) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "The source {{ $labels.source }} has not fetched for half an hour."
          runbook: docs/runbook.md#postroomsourcestale
      - alert: PostroomReviewOverdue
        expr: max without (instance, pod) (postroom_items_waiting_oldest_seconds{state="review"}) > 3 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "Mail that is three days old waits for review."
          runbook: docs/runbook.md#postroomreviewoverdue
      - alert: PostroomMailUnanchored
        expr: |-
          max without (instance, pod) (postroom_recent_dispositions{disposition="no_anchor"}) >= 20
          and ignoring (disposition)
          max without (instance, pod) (postroom_recent_dispositions{disposition="no_anchor"})
          > ignoring (disposition) 0.5 * sum without (state) (max without (instance, pod) (postroom_recent_items))
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Most new mail matches no record."
          runbook: docs/runbook.md#postroommailunanchored
