# Every option on, with the bundled servers.
image: {repository: team/appwalker, tag: "7", pullSecrets: [registry]}
serviceAccount:
  annotations: {team: qa}
redis:
  bundled: {storageClass: fast}
model: {name: small, baseUrl: "http://ollama.models:11434/v1", timeoutSeconds: 90, images: false}
defaults:
  env: {TZ: UTC}
  podLabels: {team: qa}
  podAnnotations: {team: qa}
  nodeSelector: {pool: testers}
  tolerations: [{key: testers, operator: Exists, effect: NoSchedule}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
  volumes: [{name: scratch, emptyDir: {}}]
  volumeMounts: [{name: scratch, mountPath: /scratch}]
  autoscaling: {enabled: true, prometheusUrl: "http://prometheus.monitoring:9090"}
services:
  actuator:
    browser: {count: 3}
    disruptionBudget: {maxUnavailable: 25%}
    topologySpreadConstraints:
      - {maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
gateway:
  allowHosts: ["*.example.com", 10.1.0.0/16]
  ingress: {enabled: true, host: walker.example.com, className: nginx, tlsSecret: walker-tls, annotations: {team: qa}}
schedules:
  shop:
    schedule: "0 2 * * *"
    timeZone: Europe/Berlin
    url: https://staging.example.com
    args: [--app, shop, --max-states, 1000000]
    envFrom: [{secretRef: {name: shop-login}}]
    config: |
      exclude = ["/billing/*"]
  blog: {schedule: "@weekly", url: "http://blog.web:8080", suspend: true}
prune: {enabled: true}
networkPolicy:
  clientsFrom: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ci}}}]
  extraEgress: [{to: [{ipBlock: {cidr: 192.0.2.0/24}}], ports: [{port: 3128}]}]
metrics:
  serviceMonitor: {enabled: true, labels: {release: monitoring}}
  alerts: {enabled: true, labels: {release: monitoring}}
  dashboard: {enabled: true, annotations: {grafana_folder: QA}}
