{{- define "appwalker.redisContainer" -}}
command: [redis-server]
args: [
  --port, "6379", --dir, /data, --requirepass, "$(REDISCLI_AUTH)",
  --appendonly, "yes", --appendfsync, everysec, --save, "",
  --maxmemory, {{ quote .Values.redis.bundled.maxMemory }}, --maxmemory-policy, noeviction]
env:
  - name: REDISCLI_AUTH
    valueFrom:
      secretKeyRef: {{ (include "appwalker.secrets" . | fromYaml).redisPassword | toJson }}
livenessProbe:
  tcpSocket: {port: redis}
  initialDelaySeconds: 10
  timeoutSeconds: 5
readinessProbe:
  exec:
    command: [sh, -c, "redis-cli -p 6379 ping | grep -q PONG"]
  periodSeconds: 3
  timeoutSeconds: 5
{{- end }}

{{- if not .Values.redis.url }}
{{ include "appwalker.bundled" (dict "root" . "name" "redis" "port" 6379 "container" (include "appwalker.redisContainer" .)) }}
{{- end }}
