{{- if .Values.prune.enabled }}
{{- $own := mergeOverwrite (deepCopy .Values.defaults) .Values.prune }}
{{- $name := include "appwalker.name" (list . "prune") }}
{{ include "appwalker.cronJob" (dict "root" . "component" "prune" "name" $name "own" $own "args" (prepend $own.args "prune")) }}
{{- end }}
