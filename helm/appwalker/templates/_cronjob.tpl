{{/* It takes the dict of appwalker.pod, and `name`. */}}
{{- define "appwalker.cronJob" -}}
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ .name }}
  labels:
    {{- include "appwalker.labels" (list .root .component) | nindent 4 }}
spec:
  schedule: {{ quote .own.schedule }}
  {{- with .own.timeZone }}
  timeZone: {{ quote . }}
  {{- end }}
  suspend: {{ .own.suspend | default false }}
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  failedJobsHistoryLimit: 3
  jobTemplate:
    spec:
      activeDeadlineSeconds: {{ .own.deadlineSeconds | default 7200 | int }}
      backoffLimit: 3
      {{- /* Status 1 means findings, which another try would only repeat. */}}
      podFailurePolicy:
        rules:
          - action: FailJob
            onExitCodes: {operator: In, values: [1]}
      template:
        {{- include "appwalker.pod" . | nindent 8 }}
{{- end }}
