{{- range $name, $service := include "appwalker.services" . | fromYaml }}
{{- if $service.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "appwalker.metadata" (list $ $name) | nindent 2 }}
spec:
  maxUnavailable: {{ toJson $service.disruptionBudget.maxUnavailable }}
  {{- /* While Redis is away no worker is ready, and that must not hold up a node's drain. */}}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "appwalker.selector" (list $ $name) | nindent 6 }}
{{- end }}
{{- end }}
