{{- range $key, $walk := .Values.schedules }}
{{- $name := include "appwalker.name" (list $ "walk" $key) }}
{{- /* The id is the Job's, so a second pod of one Job follows the first pod's walk and starts no other. */}}
{{- $args := list "submit" $walk.url "--id" (printf "%s-$(JOB_UID)" $key) "--wait" "--out" "/tmp/out" }}
{{- $job := dict "root" $ "component" "walk" "name" $name "own" (mergeOverwrite (deepCopy $.Values.defaults) $walk) }}
{{- with $walk.config }}
{{- $args = concat $args (list "--config" "/etc/appwalker/config/appwalker.toml") }}
{{- $_ := set $job "config" $name }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}
  labels:
    {{- include "appwalker.labels" (list $ "walk") | nindent 4 }}
data:
  appwalker.toml: {{ toJson . }}
{{- end }}
---
{{ include "appwalker.cronJob" (set $job "args" (concat $args ($walk.args | default list))) }}
{{- end }}
