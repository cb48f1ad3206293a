# values.schema.json refuses any key that is not described here.

image:
  # Build the Dockerfile, push it to your registry, and name it here.
  repository: appwalker
  # Default: the chart's appVersion. A digest (sha256:...) wins over the tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets, used for the bundled servers too.
  pullSecrets: []

# debug, info, warning or error.
logLevel: info

redis:
  # redis://[USER@]HOST[:PORT][/DB], rediss://... or redis[s]+sentinel://HOST:PORT,HOST:PORT/MASTER[/DB].
  # It holds no password: see secrets.redisPassword. While it is empty, the chart runs one Redis of its own.
  url: ""
  bundled:
    image: redis:7.2-alpine
    # Keep it at half the memory limit: rewriting the append-only file may double the use.
    maxMemory: 512mb
    storage: 2Gi
    storageClass: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}

s3:
  # http[s]://HOST[:PORT]. While it is empty, the chart runs one object store of its own.
  endpoint: ""
  # Created if it is missing.
  bucket: appwalker
  region: ""
  prefix: ""
  bundled:
    # Any image whose entry point takes MinIO's arguments and variables. This one is a fork of MinIO.
    image: pgsty/silo:RELEASE.2026-09-03T13-18-01Z
    storage: 20Gi
    storageClass: ""
    resources:
      requests: {cpu: 100m, memory: 256Mi}
      limits: {memory: 1Gi}

# A model behind an OpenAI-compatible API. With one named, walks are hybrid unless they ask for another mode.
# The frontier, actuator, diagnostics, gateway and scheduled walks call it. Its key goes in secrets.modelApiKey.
model:
  name: ""
  # Such as https://api.openai.com/v1 or http://ollama.models:11434/v1.
  baseUrl: ""
  timeoutSeconds: 60
  # Whether screenshots may be sent.
  images: true

# Each entry names an existing Secret and a key in it. With no name, the chart generates the vault key and the
# bundled servers' credentials, and leaves the rest unset. Argo CD and `helm template` cannot read back what
# was generated, and would change it at each run: with them, name your own.
secrets:
  # Encrypts stored logins. 32 random characters or more.
  vaultKey: {name: "", key: vaultKey}
  redisPassword: {name: "", key: redisPassword}
  redisSentinelPassword: {name: "", key: redisSentinelPassword}
  # With your own endpoint and neither key, the pods use their IAM role.
  s3AccessKey: {name: "", key: s3AccessKey}
  s3SecretKey: {name: "", key: s3SecretKey}
  modelApiKey: {name: "", key: modelApiKey}
  # PEM files, for servers whose certificates come from a private authority.
  redisCa: {name: "", key: ca.crt}
  s3Ca: {name: "", key: ca.crt}

serviceAccount:
  create: true
  # Default: the release's own, or `default` where none is created.
  name: ""
  annotations: {}

# For every pod. Where the cluster assigns ids, as OpenShift does, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

# For every container.
securityContext:
  readOnlyRootFilesystem: true
  allowPrivilegeEscalation: false
  capabilities: {drop: [ALL]}

# What each service, scheduled walk and pruning job starts from. Each may override these under its own name:
# maps are merged, and lists are replaced.
defaults:
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 1Gi}
  # /tmp, the only folder that can be written to.
  tmpSize: 1Gi
  # More variables, as NAME: value; and Kubernetes envFrom sources.
  env: {}
  envFrom: []
  volumes: []
  volumeMounts: []
  podLabels: {}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # A worker lets its items run on for 10 s less than this, then hands them back.
  terminationGracePeriodSeconds: 35

  # The rest is for services only.
  replicas: 1
  # Default: spread over nodes where that is possible.
  topologySpreadConstraints: []
  disruptionBudget: {enabled: true, maxUnavailable: 1}
  probes:
    startup: {periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 45}
    liveness: {periodSeconds: 15, timeoutSeconds: 10, failureThreshold: 4}
    readiness: {periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 3}
  # Needs KEDA. `replicas` is then the least number of pods, and at least 1.
  autoscaling:
    enabled: false
    maxReplicas: 10
    # Queued and running items for each pod. 0 means browser.count for the actuator, and 10 for the others.
    itemsPerPod: 0
    scaleDownAfterSeconds: 300
    # Redis shows only two queued items of each walk. With a Prometheus that scrapes the fleet, KEDA sees them all.
    prometheusUrl: ""

services:
  frontier: {}
  actuator:
    replicas: 2
    resources:
      requests: {cpu: "1", memory: 1Gi}
      limits: {memory: 3Gi}
    tmpSize: 2Gi
    browser:
      # Browsers at once in each pod.
      count: 2
      # Chromium's sandbox needs user namespaces, which the default seccomp profile denies.
      sandbox: false
      # More flags, with shell quoting.
      args: ""
      # /dev/shm. What is used of it counts against the memory limit.
      shmSize: 1Gi
  diagnostics: {}
  deduper: {}
  emitter: {}

# The REST API, MCP and the dashboard. It may override `defaults` too, but for autoscaling and the disruption budget.
gateway:
  enabled: true
  port: 8750
  # Its origin as users see it. Default: the Ingress's, or else the one that each request names.
  publicUrl: ""
  # Where its walks may and may not connect: HOST, *.DOMAIN, either with :PORT, or a network such as 10.1.0.0/16.
  allowHosts: []
  denyHosts: []
  ingress:
    enabled: false
    host: ""
    className: ""
    # The Secret that holds the host's certificate.
    tlsSecret: ""
    # Running a scenario is one long request, so raise your controller's read timeout here.
    annotations: {}

# Walks on a timetable, by name. The Job follows its walk, and fails where `appwalker walk` would.
schedules: {}
#  shop:
#    schedule: "0 2 * * *"
#    timeZone: Europe/Berlin
#    suspend: false
#    url: https://staging.example.com
#    args: [--app, shop, --time-limit, 20m]
#    # A Secret with keys such as APPWALKER_USERNAME and APPWALKER_PASSWORD.
#    envFrom: [{secretRef: {name: shop-login}}]
#    # The text of an appwalker.toml.
#    config: |
#      exclude = ["/billing/*"]
#    # Keep it above the time limit.
#    deadlineSeconds: 7200

# Removes old walks from the object store.
prune:
  enabled: false
  schedule: "30 3 * * *"
  args: [--older-than, 30d]

networkPolicy:
  enabled: true
  # Who may read metrics and health.
  metricsFrom:
    - namespaceSelector: {}
  # Who may reach the gateway. Add an ipBlock for a load balancer outside the cluster.
  gatewayFrom:
    - namespaceSelector: {}
  # Who may reach the bundled servers, besides this release's pods.
  clientsFrom: []
  # Where browsers and scheduled walks may connect, on any port. The default leaves out only link-local and
  # cloud metadata addresses; narrow it to the apps that you walk.
  appsTo: &anywhere
    - namespaceSelector: {}
    - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
    - ipBlock: {cidr: "::/0", except: ["fe80::/10", "fd00:ec2::/32"]}
  # Where your own Redis and S3 are. Only the ports in their URLs are opened.
  storesTo: *anywhere
  # Where the model is. Only the port in model.baseUrl is opened, and only to the pods that call it.
  modelTo: *anywhere
  # More egress rules for all but the bundled servers.
  extraEgress: []
  # With autoscaling, this namespace may reach the bundled Redis.
  kedaNamespace: keda

metrics:
  port: 9464
  # These two need the Prometheus Operator. Give them the labels that your Prometheus selects.
  serviceMonitor: {enabled: false, interval: 15s, labels: {}}
  alerts: {enabled: false, labels: {}}
  # A ConfigMap, labelled for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: {grafana_dashboard: "1"}
    annotations: {}
