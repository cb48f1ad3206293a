apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "appwalker.metadata" (list .) | nindent 2 }}
data:
  {{- include "appwalker.variables" . | nindent 2 }}
