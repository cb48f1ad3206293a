{{- $metrics := .Values.metrics }}
apiVersion: v1
kind: Service
metadata:
  {{- include "appwalker.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  {{- /* A worker that has lost Redis is not ready, and its metrics matter most then. */}}
  publishNotReadyAddresses: true
  selector:
    {{- include "appwalker.selector" (list .) | nindent 4 }}
    appwalker/metrics: "true"
  ports:
    - {name: metrics, port: {{ int $metrics.port }}, targetPort: metrics}
{{- if $metrics.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "appwalker.name" (list .) }}
  labels:
    {{- merge (include "appwalker.labels" (list .) | fromYaml) $metrics.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels:
      {{- include "appwalker.selector" (list . "metrics") | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ $metrics.serviceMonitor.interval }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: appwalker}
        - {action: replace, targetLabel: fleet, replacement: {{ include "appwalker.fleet" . | quote }}}
{{- end }}
{{- if $metrics.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ include "appwalker.name" (list .) }}
  labels:
    {{- merge (include "appwalker.labels" (list .) | fromYaml) $metrics.alerts.labels | toYaml | nindent 4 }}
spec:
  {{- $own := printf `job="appwalker", fleet=%q` (include "appwalker.fleet" .) }}
  {{- .Files.Get "files/alerts.yaml" | replace `job="appwalker"` $own | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if $metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "appwalker.name" (list . "dashboard") }}
  labels:
    {{- merge (include "appwalker.labels" (list .) | fromYaml) $metrics.dashboard.labels | toYaml | nindent 4 }}
  {{- with $metrics.dashboard.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  appwalker.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
