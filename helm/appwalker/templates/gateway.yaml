{{- if .Values.gateway.enabled }}
{{- $gateway := mergeOverwrite (deepCopy .Values.defaults) .Values.gateway }}
{{- $part := list . "gateway" }}
{{- $name := include "appwalker.name" $part }}
{{- $port := int $gateway.port }}
{{- $ingress := $gateway.ingress }}
{{- $variables := dict "APPWALKER_DENY_HOSTS" (prepend $gateway.denyHosts (printf "%s:%d" $name $port) | join ",") }}
{{- with $gateway.allowHosts }}{{ $_ := set $variables "APPWALKER_ALLOW_HOSTS" (join "," .) }}{{ end }}
{{- $url := $gateway.publicUrl }}
{{- if $ingress.enabled }}
{{- $_ := required "gateway.ingress.host is needed with gateway.ingress.enabled." $ingress.host }}
{{- $url = $url | default (printf "%s://%s" (ternary "http" "https" (empty $ingress.tlsSecret)) $ingress.host) }}
{{- end }}
{{- with $url }}{{ $_ := set $variables "APPWALKER_PUBLIC_URL" . }}{{ end }}
{{- $args := list "serve" "--host" "0.0.0.0" "--port" $port }}
{{- $pod := dict "root" . "component" "gateway" "own" $gateway "args" $args "variables" $variables "serves" true "httpPort" $port }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
spec:
  replicas: {{ int $gateway.replicas }}
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      {{- include "appwalker.selector" $part | nindent 6 }}
  template:
    {{- include "appwalker.pod" $pod | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
spec:
  selector:
    {{- include "appwalker.selector" $part | nindent 4 }}
  ports:
    - {name: http, port: {{ $port }}, targetPort: http}
{{- if $ingress.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
  {{- with $ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ $name }}, port: {name: http}}
{{- end }}
{{- with and .Values.networkPolicy.enabled .Values.networkPolicy.gatewayFrom }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "appwalker.selector" $part | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        {{- toYaml . | nindent 8 }}
      ports:
        - port: {{ $port }}
{{- end }}
{{- end }}
