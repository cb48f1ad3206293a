# For `promtool test rules`. Series have one value a minute; a check with no exp_alerts expects silence.
rule_files: [../../helm/appwalker/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: every worker goes, after one went
    interval: 1m
    input_series:
      - {series: 'appwalker_redis_up{job="appwalker", fleet="qa", instance="a"}', values: 1 stale}
      - {series: 'appwalker_redis_up{job="appwalker", fleet="qa", instance="b"}', values: 1x10 stale}
    alert_rule_test:
      - {alertname: AppWalkerFleetDown, eval_time: 14m}
      - alertname: AppWalkerFleetDown
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical, job: appwalker}
            exp_annotations: {summary: No worker can be scraped.}

  - name: Redis restarts, and later stays away
    interval: 1m
    input_series:
      - {series: 'appwalker_redis_up{job="appwalker", fleet="qa", instance="a"}', values: 1 0 0 1 1 0x5}
      - {series: 'appwalker_redis_up{job="appwalker", fleet="qa", instance="b"}', values: 1 0 0 1 1 0x5}
      - {series: 'appwalker_redis_up{job="appwalker", fleet="other", instance="c"}', values: 1x10}
    alert_rule_test:
      - {alertname: AppWalkerRedisUnreachable, eval_time: 2m}
      - alertname: AppWalkerRedisUnreachable
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, fleet: qa}
            exp_annotations: {summary: "Workers that cannot reach Redis: 2."}

  - name: the store has a short outage, and later a long one
    interval: 1m
    input_series:
      - {series: 'appwalker_store_errors_total{job="appwalker", fleet="qa", operation="put"}', values: 0 90x9 100+10x10}
    alert_rule_test:
      - {alertname: AppWalkerStoreErrors, eval_time: 6m}
      - alertname: AppWalkerStoreErrors
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: critical, fleet: qa}
            exp_annotations: {summary: Calls to the object store keep failing.}

  - name: the deduper restarts, and the emitter stays away
    interval: 1m
    input_series:
      - {series: 'appwalker_workers{job="appwalker", fleet="qa", component="deduper"}', values: 1 0 0 1x7}
      - {series: 'appwalker_workers{job="appwalker", fleet="qa", component="emitter"}', values: 1 0x9}
    alert_rule_test:
      - {alertname: AppWalkerServiceAbsent, eval_time: 2m}
      - alertname: AppWalkerServiceAbsent
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, fleet: qa, component: emitter}
            exp_annotations: {summary: "No emitter is running, so its work waits."}

  - name: one queue is slow, and another stands still
    interval: 1m
    input_series:
      - {series: 'appwalker_queue_age_seconds{job="appwalker", fleet="qa", queue="frontier"}', values: 90x10}
      - {series: 'appwalker_queue_age_seconds{job="appwalker", fleet="qa", queue="actuator"}', values: 0+60x10}
    alert_rule_test:
      - {alertname: AppWalkerQueueStalled, eval_time: 4m}
      - alertname: AppWalkerQueueStalled
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa, queue: actuator}
            exp_annotations: {summary: Work has waited 7m 0s for a free actuator.}

  - name: one fleet is busy, one has no tester, and one is too small
    interval: 1m
    input_series:
      - {series: 'appwalker_queue_depth{job="appwalker", fleet="busy", queue="actuator"}', values: 3x40}
      - {series: 'appwalker_testers_capacity{job="appwalker", fleet="busy"}', values: 4x40}
      - {series: 'appwalker_queue_depth{job="appwalker", fleet="empty", queue="actuator"}', values: 3x40}
      - {series: 'appwalker_testers_capacity{job="appwalker", fleet="empty"}', values: 0x40}
      - {series: 'appwalker_queue_depth{job="appwalker", fleet="qa", queue="actuator"}', values: 9x15 0 9x25}
      - {series: 'appwalker_testers_capacity{job="appwalker", fleet="qa"}', values: 4x40}
    alert_rule_test:
      - {alertname: AppWalkerTestersSaturated, eval_time: 20m}
      - alertname: AppWalkerTestersSaturated
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa}
            exp_annotations: {summary: Walks ask for more than twice the browsers that the fleet has.}

  - name: retries are a large share of much work, a small share of much, and a large share of little
    interval: 1m
    input_series:
      - {series: 'appwalker_retries_total{job="appwalker", fleet="qa", component="actuator"}', values: 0+20x20}
      - {series: 'appwalker_items_total{job="appwalker", fleet="qa", component="actuator"}', values: 0+100x20}
      - {series: 'appwalker_retries_total{job="appwalker", fleet="qa", component="frontier"}', values: 0+5x20}
      - {series: 'appwalker_items_total{job="appwalker", fleet="qa", component="frontier"}', values: 0+100x20}
      - {series: 'appwalker_retries_total{job="appwalker", fleet="qa", component="emitter"}', values: 0 0 2x18}
      - {series: 'appwalker_items_total{job="appwalker", fleet="qa", component="emitter"}', values: 0 0 3x18}
    alert_rule_test:
      - {alertname: AppWalkerManyRetries, eval_time: 5m}
      - alertname: AppWalkerManyRetries
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa, component: actuator}
            exp_annotations: {summary: More than a tenth of the actuator's attempts are retries.}

  - name: one item is given up, among failures that were mended
    interval: 1m
    input_series:
      - series: appwalker_items_total{job="appwalker", fleet="qa", component="actuator", outcome="given_up"}
        values: 0 0 1x20
      - series: appwalker_items_total{job="appwalker", fleet="qa", component="emitter", outcome="failed"}
        values: 0+1x22
    alert_rule_test:
      - alertname: AppWalkerItemsGivenUp
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa, component: actuator}
            exp_annotations: {summary: The actuator gave up on work that failed every attempt.}
      - {alertname: AppWalkerItemsGivenUp, eval_time: 20m}

  - name: walks fail once, in a minority, and mostly
    interval: 1m
    input_series:
      - {series: 'appwalker_walks_total{job="appwalker", fleet="once", status="error"}', values: 0x9 1x20}
      - {series: 'appwalker_walks_total{job="appwalker", fleet="busy", status="error"}', values: 0x9 5x20}
      - {series: 'appwalker_walks_total{job="appwalker", fleet="busy", status="completed"}', values: 0x9 20x20}
      - {series: 'appwalker_walks_total{job="appwalker", fleet="qa", status="error"}', values: 0x9 3x20}
      - {series: 'appwalker_walks_total{job="appwalker", fleet="qa", status="completed"}', values: 0x9 1x20}
    alert_rule_test:
      - {alertname: AppWalkerWalksFailing, eval_time: 12m}
      - alertname: AppWalkerWalksFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa}
            exp_annotations: {summary: Most walks of the last hour ended with an error.}

  - name: jobs wait, and refused ones are cleared in the end; two workers report the same gauge
    interval: 1m
    input_series:
      - {series: 'appwalker_jobs_waiting{job="appwalker", fleet="qa", instance="a"}', values: 9 0 3x15}
      - {series: 'appwalker_jobs_waiting{job="appwalker", fleet="qa", instance="b"}', values: 9 0 3x15}
      - {series: 'appwalker_dead_letters{job="appwalker", fleet="qa", instance="a"}', values: 2x9 0x5}
      - {series: 'appwalker_dead_letters{job="appwalker", fleet="qa", instance="b"}', values: 2x9 0x5}
    alert_rule_test:
      - {alertname: AppWalkerJobsWaiting, eval_time: 11m}
      - alertname: AppWalkerJobsWaiting
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa}
            exp_annotations: {summary: "Jobs that no frontier has turned into walks: 3."}
      - alertname: AppWalkerDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, fleet: qa}
            exp_annotations: {summary: "Jobs that were refused, and will not run: 2."}
      - {alertname: AppWalkerDeadLetters, eval_time: 11m}
