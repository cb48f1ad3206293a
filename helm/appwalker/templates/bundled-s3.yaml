{{- define "appwalker.s3Container" -}}
{{- $secrets := include "appwalker.secrets" . | fromYaml -}}
args: [server, --address, ":9000", --certs-dir, /tmp/certs, /data]
env:
  - name: MINIO_ROOT_USER
    valueFrom:
      secretKeyRef: {{ toJson $secrets.s3AccessKey }}
  - name: MINIO_ROOT_PASSWORD
    valueFrom:
      secretKeyRef: {{ toJson $secrets.s3SecretKey }}
  - {name: MINIO_BROWSER, value: "off"}
  - {name: MINIO_UPDATE, value: "off"}
  - {name: HOME, value: /tmp}
livenessProbe:
  httpGet: {path: /minio/health/live, port: s3}
  initialDelaySeconds: 30
  timeoutSeconds: 10
readinessProbe:
  httpGet: {path: /minio/health/cluster, port: s3}
  periodSeconds: 3
  timeoutSeconds: 10
{{- end }}

{{- if not .Values.s3.endpoint }}
{{ include "appwalker.bundled" (dict "root" . "name" "s3" "port" 9000 "container" (include "appwalker.s3Container" .)) }}
{{- end }}
