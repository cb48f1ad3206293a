{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $services := include "appwalker.services" . | fromYaml }}

{{- $bundled := dict }}
{{- $storePorts := list }}
{{- if .Values.redis.url }}
{{- $redis := include "appwalker.redis" . | fromYaml }}
{{- range $redis.addresses }}{{ $storePorts = append $storePorts (regexFind "[0-9]+$" .) }}{{ end }}
{{- /* Sentinels name the master's port only when asked. */}}
{{- if $redis.master }}{{ $storePorts = append $storePorts "6379" }}{{ end }}
{{- else }}
{{- $_ := set $bundled "redis" 6379 }}
{{- end }}
{{- with .Values.s3.endpoint }}
{{- $usual := hasPrefix "https" . | ternary "443" "80" }}
{{- $storePorts = append $storePorts (regexFind ":[0-9]+/?$" . | trimAll ":/" | default $usual) }}
{{- else }}
{{- $_ := set $bundled "s3" 9000 }}
{{- end }}

{{- $visitors := list "walk" }}
{{- range $name, $service := $services }}
{{- if $service.browser }}{{ $visitors = append $visitors $name }}{{ end }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "appwalker.metadata" (list .) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "appwalker.selector" (list .) | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [redis, s3]}
  policyTypes: [Ingress, Egress]
  {{- /* A rule with an empty list of peers would allow everyone, so such a rule is left out. */}}
  {{- with $policy.metricsFrom }}
  ingress:
    - from:
        {{- toYaml . | nindent 8 }}
      ports:
        - port: {{ int $.Values.metrics.port }}
  {{- end }}
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
    {{- range $name, $port := $bundled }}
    - to:
        - podSelector:
            matchLabels:
              {{- include "appwalker.selector" (list $ $name) | nindent 14 }}
      ports:
        - port: {{ $port }}
    {{- end }}
    {{- if and $storePorts $policy.storesTo }}
    - to:
        {{- toYaml $policy.storesTo | nindent 8 }}
      ports:
        {{- range uniq $storePorts }}
        - port: {{ . }}
        {{- end }}
    {{- end }}
    {{- with $policy.extraEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- with $policy.appsTo }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "appwalker.metadata" (list $ "apps") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "appwalker.selector" (list $) | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: {{ toJson $visitors }}}
  policyTypes: [Egress]
  egress:
    - to:
        {{- toYaml . | nindent 8 }}
{{- end }}
{{- with and $policy.modelTo (include "appwalker.modelUrl" .) }}
{{- $port := regexFind ":[0-9]+$" (urlParse .).host | trimPrefix ":" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "appwalker.metadata" (list $ "model") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "appwalker.selector" (list $) | nindent 6 }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: {{ include "appwalker.modelCallers" $ }}}
  policyTypes: [Egress]
  egress:
    - to:
        {{- toYaml $policy.modelTo | nindent 8 }}
      ports:
        - port: {{ $port | default (hasPrefix "https" . | ternary "443" "80") }}
{{- end }}
{{- range $name, $port := $bundled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "appwalker.metadata" (list $ $name) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "appwalker.selector" (list $ $name) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              {{- include "appwalker.selector" (list $) | nindent 14 }}
        {{- if and (eq $name "redis") (include "appwalker.scaled" $ | fromYaml) }}
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: {{ quote $policy.kedaNamespace }}
        {{- end }}
        {{- with $policy.clientsFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      ports:
        - port: {{ $port }}
{{- end }}
{{- end }}
