{{- range $name, $service := include "appwalker.services" . | fromYaml }}
{{- $variables := dict "APPWALKER_METRICS_PORT" $.Values.metrics.port }}
{{- $_ := set $variables "APPWALKER_DRAIN_S" (sub $service.terminationGracePeriodSeconds 10 | max 0 | min 3600) }}
{{- with $service.browser }}
{{- $_ := set $variables "APPWALKER_BROWSERS" .count }}
{{- $_ := set $variables "APPWALKER_CHROMIUM_ARGS" (print (ternary "" "--no-sandbox " .sandbox) .args | trim) }}
{{- end }}
{{- $pod := dict "root" $ "component" $name "own" $service "args" (list "worker" $name) "variables" $variables "serves" true }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "appwalker.metadata" (list $ $name) | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ int $service.replicas }}
  {{- end }}
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      {{- include "appwalker.selector" (list $ $name) | nindent 6 }}
  template:
    {{- include "appwalker.pod" $pod | nindent 4 }}
{{- end }}
