# Used as it is by compose.yaml. The chart narrows each `job` matcher to its own release.
groups:
  - name: appwalker
    rules:
      - alert: AppWalkerFleetDown
        expr: absent(appwalker_redis_up{job="appwalker"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No worker can be scraped.

      - alert: AppWalkerRedisUnreachable
        expr: count by (fleet) (appwalker_redis_up{job="appwalker"} == 0)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Workers that cannot reach Redis: {{ $value }}."

      - alert: AppWalkerStoreErrors
        expr: sum by (fleet) (rate(appwalker_store_errors_total{job="appwalker"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Calls to the object store keep failing.

      - alert: AppWalkerServiceAbsent
        expr: max by (fleet, component) (appwalker_workers{job="appwalker"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No {{ $labels.component }} is running, so its work waits.

      - alert: AppWalkerQueueStalled
        expr: max by (fleet, queue) (appwalker_queue_age_seconds{job="appwalker"}) > 120
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Work has waited {{ $value | humanizeDuration }} for a free {{ $labels.queue }}.

      - alert: AppWalkerTestersSaturated
        expr: |
          max by (fleet) (avg_over_time(appwalker_queue_depth{job="appwalker", queue="actuator"}[10m]))
            > max by (fleet) (appwalker_testers_capacity{job="appwalker"} > 0)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Walks ask for more than twice the browsers that the fleet has.

      - alert: AppWalkerManyRetries
        expr: |
          sum by (fleet, component) (increase(appwalker_retries_total{job="appwalker"}[15m])) > 5
          and
          sum by (fleet, component) (rate(appwalker_retries_total{job="appwalker"}[15m]))
            > 0.1 * sum by (fleet, component) (rate(appwalker_items_total{job="appwalker"}[15m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than a tenth of the {{ $labels.component }}'s attempts are retries.

      - alert: AppWalkerItemsGivenUp
        expr: sum by (fleet, component) (increase(appwalker_items_total{job="appwalker", outcome="given_up"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.component }} gave up on work that failed every attempt.

      - alert: AppWalkerWalksFailing
        expr: |
          sum by (fleet) (increase(appwalker_walks_total{job="appwalker", status="error"}[1h])) > 2.5
          and
          sum by (fleet) (increase(appwalker_walks_total{job="appwalker", status="error"}[1h]))
            > 0.5 * sum by (fleet) (increase(appwalker_walks_total{job="appwalker"}[1h]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Most walks of the last hour ended with an error.

      - alert: AppWalkerJobsWaiting
        expr: max by (fleet) (appwalker_jobs_waiting{job="appwalker"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Jobs that no frontier has turned into walks: {{ $value }}."

      - alert: AppWalkerDeadLetters
        expr: max by (fleet) (appwalker_dead_letters{job="appwalker"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Jobs that were refused, and will not run: {{ $value }}."
