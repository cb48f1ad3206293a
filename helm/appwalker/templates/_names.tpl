{{/* Each template here takes the root context, or a list of it and a part of the release. */}}

{{/* At most 52 characters, the limit for CronJobs and StatefulSets. */}}
{{- define "appwalker.name" -}}
{{- $release := (first .).Release.Name -}}
{{- $base := ternary $release (printf "%s-appwalker" $release) (contains "appwalker" $release) -}}
{{- $name := prepend (rest .) $base | join "-" -}}
{{- if gt (len $name) 52 -}}
{{- $name = printf "%s-%s" (trunc 43 $name | trimSuffix "-") (sha256sum $name | trunc 8) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "appwalker.selector" -}}
app.kubernetes.io/name: appwalker
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- range rest . }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "appwalker.labels" -}}
{{ include "appwalker.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end }}

{{- define "appwalker.metadata" -}}
name: {{ include "appwalker.name" . }}
labels:
  {{- include "appwalker.labels" . | nindent 2 }}
{{- end }}

{{/* The `fleet` label, which tells releases apart in one Prometheus. */}}
{{- define "appwalker.fleet" -}}
{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end }}

{{- define "appwalker.serviceAccount" -}}
{{- $account := .Values.serviceAccount -}}
{{ $account.name | default (ternary (include "appwalker.name" (list .)) "default" $account.create) }}
{{- end }}
