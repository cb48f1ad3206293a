# A fleet on one machine, with Prometheus and Grafana: `docker compose up --build -d`.
# Every port is published on loopback only. The two passwords have defaults for a first try; set your own in .env.
name: appwalker

x-environment: &environment
  APPWALKER_REDIS_URL: redis://redis:6379/0
  APPWALKER_REDIS_PASSWORD: &redis-password ${APPWALKER_REDIS_PASSWORD:-appwalker-local}
  APPWALKER_S3_ENDPOINT: http://s3:9000
  APPWALKER_S3_BUCKET: appwalker
  APPWALKER_S3_ACCESS_KEY: appwalker
  APPWALKER_S3_SECRET_KEY: &s3-secret-key ${APPWALKER_S3_SECRET_KEY:-appwalker-local}
  # Without a key of your own, the fleet refuses logins.
  APPWALKER_VAULT_KEY: ${APPWALKER_VAULT_KEY:-}
  APPWALKER_METRICS_PORT: "9464"

# A model on this machine is at http://host.docker.internal:PORT/v1.
x-model: &model
  APPWALKER_MODEL: ${APPWALKER_MODEL:-}
  APPWALKER_MODEL_BASE_URL: ${APPWALKER_MODEL_BASE_URL:-}
  APPWALKER_MODEL_API_KEY: ${APPWALKER_MODEL_API_KEY:-}
  APPWALKER_MODEL_TIMEOUT_S: ${APPWALKER_MODEL_TIMEOUT_S:-}
  APPWALKER_MODEL_IMAGES: ${APPWALKER_MODEL_IMAGES:-}
  APPWALKER_MODEL_REPLY_TOKENS: ${APPWALKER_MODEL_REPLY_TOKENS:-}
  APPWALKER_MODEL_TEMPERATURE: ${APPWALKER_MODEL_TEMPERATURE:-}

x-worker: &worker
  build: .
  environment: *environment
  restart: unless-stopped
  stop_grace_period: 35s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: {condition: service_healthy}
    s3: {condition: service_started}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import http.client as h; c = h.HTTPConnection("127.0.0.1", 9464); c.request("GET", "/readyz"); assert c.getresponse().status == 200
    interval: 10s
    timeout: 10s
    start_period: 30s

x-model-caller: &model-caller
  <<: *worker
  environment:
    <<: [*environment, *model]
  extra_hosts: ["host.docker.internal:host-gateway"]

services:
  frontier: {<<: *model-caller, command: [worker, frontier]}
  diagnostics: {<<: *model-caller, command: [worker, diagnostics]}
  deduper: {<<: *worker, command: [worker, deduper]}
  emitter: {<<: *worker, command: [worker, emitter]}
  actuator:
    <<: *model-caller
    command: [worker, actuator]
    environment:
      <<: [*environment, *model]
      # Chromium's sandbox needs user namespaces, which the default seccomp profile denies.
      APPWALKER_CHROMIUM_ARGS: --no-sandbox
    shm_size: 1gb

  # `docker compose exec gateway appwalker token create YOUR_NAME --admin` makes a token to sign in with.
  gateway:
    <<: *model-caller
    command: [serve, --host, 0.0.0.0, --port, "8750"]
    environment:
      <<: [*environment, *model]
      APPWALKER_METRICS_PORT: ""
      APPWALKER_ALLOW_HOSTS: ${APPWALKER_ALLOW_HOSTS:-}
      APPWALKER_DENY_HOSTS: gateway:8750,prometheus:9090,grafana:3000,${APPWALKER_DENY_HOSTS:-}
    ports: ["127.0.0.1:18750:8750"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1", 8750); c.request("GET", "/readyz"); assert c.getresponse().status == 200
      interval: 10s
      timeout: 10s
      start_period: 30s

  redis:
    image: redis:7.2-alpine
    command: [redis-server, --port, "6379", --dir, /data, --requirepass, *redis-password, --appendonly, "yes", --save, ""]
    environment:
      REDISCLI_AUTH: *redis-password
    healthcheck:
      test: [CMD, sh, -c, redis-cli -p 6379 ping | grep -q PONG]
      interval: 3s
      retries: 20
    restart: unless-stopped
    ports: ["127.0.0.1:16379:6379"]
    volumes: ["redis:/data"]

  s3:
    image: pgsty/silo:RELEASE.2026-09-03T13-18-01Z
    command: [server, --address, ":9000", /data]
    environment:
      MINIO_ROOT_USER: appwalker
      MINIO_ROOT_PASSWORD: *s3-secret-key
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    restart: unless-stopped
    ports: ["127.0.0.1:19000:9000"]
    volumes: ["s3:/data"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:19090:9090"]
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ./helm/appwalker/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      # Anyone on this machine may look, and nobody can log in.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/appwalker/dashboards/appwalker.json
    restart: unless-stopped
    ports: ["127.0.0.1:13000:3000"]
    volumes:
      - ./compose/grafana-datasources.yaml:/etc/grafana/provisioning/datasources/appwalker.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/appwalker.yaml:ro
      - ./helm/appwalker/files/dashboard.json:/etc/appwalker/dashboards/appwalker.json:ro

volumes:
  redis:
  s3:
  prometheus:
