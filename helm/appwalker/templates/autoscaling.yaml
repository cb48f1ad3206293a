{{- with include "appwalker.scaled" . | fromYaml }}
{{- $redis := include "appwalker.redis" $ | fromYaml }}
{{- $secrets := include "appwalker.secrets" $ | fromYaml }}
{{- $references := list }}
{{- range $entry, $parameter := dict "redisPassword" "password" "redisSentinelPassword" "sentinelPassword" "redisCa" "ca" }}
{{- with get $secrets $entry }}
{{- $references = append $references (set . "parameter" $parameter) }}
{{- end }}
{{- end }}
{{- /* KEDA runs in a namespace of its own, where a bare Service name means nothing. */}}
{{- $addresses := list }}
{{- range $redis.addresses }}
{{- $addresses = append $addresses (regexReplaceAll "^([^.:\\[]+):" . (printf "${1}.%s.svc:" $.Release.Namespace)) }}
{{- end }}
{{- if $references }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "appwalker.metadata" (list $) | nindent 2 }}
spec:
  secretTargetRef:
    {{- toYaml $references | nindent 4 }}
{{- end }}
{{- range $name, $service := . }}
{{- $perPod := $service.autoscaling.itemsPerPod | default (dig "browser" "count" 10 $service) | int }}
{{- $least := max 1 $service.replicas }}
{{- if lt (int $service.autoscaling.maxReplicas) $least }}
{{- fail (printf "services.%s: autoscaling.maxReplicas is below replicas." $name) }}
{{- end }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "appwalker.metadata" (list $ $name) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "appwalker.name" (list $ $name) }}
  {{- /* Never none: only a live worker puts back the messages that a dead one had fetched. */}}
  minReplicaCount: {{ $least }}
  maxReplicaCount: {{ int $service.autoscaling.maxReplicas }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: {{ int $service.autoscaling.scaleDownAfterSeconds }}
  triggers:
    - type: {{ $redis.master | empty | ternary "redis" "redis-sentinel" }}
      metadata:
        {{- if $redis.master }}
        addresses: {{ join "," $addresses | quote }}
        sentinelMaster: {{ quote $redis.master }}
        {{- else }}
        address: {{ first $addresses | quote }}
        {{- end }}
        {{- with $redis.username }}
        username: {{ quote . }}
        {{- end }}
        databaseIndex: {{ quote $redis.database }}
        enableTLS: {{ quote $redis.tls }}
        {{- /* The list dramatiq:NAME has only what is queued. This hash has what is running too. */}}
        listName: dramatiq:{{ $name }}.msgs
        listLength: {{ quote $perPod }}
      {{- if $references }}
      authenticationRef:
        name: {{ include "appwalker.name" (list $) }}
      {{- end }}
    {{- with $service.autoscaling.prometheusUrl }}
    {{- $own := printf "{fleet=%q, queue=%q}" (include "appwalker.fleet" $) $name }}
    - type: prometheus
      metadata:
        serverAddress: {{ quote . }}
        query: {{ printf "max(appwalker_queue_depth%s + appwalker_items_running%s)" $own $own | quote }}
        threshold: {{ quote $perPod }}
    {{- end }}
{{- end }}
{{- end }}
