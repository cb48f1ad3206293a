{{/* Values with their defaults applied. Each template takes the root context. */}}

{{- define "appwalker.services" -}}
{{- $services := dict -}}
{{- range $name, $own := .Values.services -}}
{{- $_ := set $services $name (mergeOverwrite (deepCopy $.Values.defaults) $own) -}}
{{- end -}}
{{ toYaml $services }}
{{- end }}

{{/* The services that KEDA scales. */}}
{{- define "appwalker.scaled" -}}
{{- $scaled := dict -}}
{{- range $name, $service := include "appwalker.services" . | fromYaml -}}
{{- if $service.autoscaling.enabled }}{{ $_ := set $scaled $name $service }}{{ end -}}
{{- end -}}
{{ toYaml $scaled }}
{{- end }}

{{- define "appwalker.hostPattern" -}}
(\[[0-9a-fA-F:]+\]|[\w.-]+)(:\d{1,5})?
{{- end }}

{{/* The two URLs are checked here and not in the schema, whose error would print a password. */}}
{{- define "appwalker.redisUrl" -}}
{{- $plain := `rediss?://([\w.-]+@)?HOST(/\d*)?` -}}
{{- $sentinel := `rediss?\+sentinel://([\w.-]+@)?HOST(,HOST)*/[\w.-]+(/\d*)?` -}}
{{- $shape := printf "^(%s|%s|)$" $plain $sentinel | replace "HOST" (include "appwalker.hostPattern" .) -}}
{{- if not (regexMatch $shape (.Values.redis.url | default "")) -}}
{{- fail "redis.url must look like redis[s]://[USER@]HOST:PORT/DB or redis[s]+sentinel://HOST:PORT,HOST:PORT/MASTER/DB. Its password goes in secrets.redisPassword." -}}
{{- end -}}
{{ .Values.redis.url | default (printf "redis://%s:6379/0" (include "appwalker.name" (list . "redis"))) }}
{{- end }}

{{- define "appwalker.s3Endpoint" -}}
{{- if not (regexMatch (printf "^(https?://%s/?)?$" (include "appwalker.hostPattern" .)) (.Values.s3.endpoint | default "")) -}}
{{- fail "s3.endpoint must look like https://HOST[:PORT]. The bucket goes in s3.bucket, and the keys in secrets." -}}
{{- end -}}
{{ .Values.s3.endpoint | default (printf "http://%s:9000" (include "appwalker.name" (list . "s3"))) }}
{{- end }}

{{/* Empty without a model. */}}
{{- define "appwalker.modelUrl" -}}
{{- $model := .Values.model | default dict -}}
{{- if $model.name -}}
{{- if not (regexMatch (printf `^https?://%s(/[^?\s]*)?$` (include "appwalker.hostPattern" .)) ($model.baseUrl | default "")) -}}
{{- fail "model.baseUrl must look like https://HOST[:PORT]/v1. The key goes in secrets.modelApiKey." -}}
{{- end -}}
{{ $model.baseUrl }}
{{- end -}}
{{- end }}

{{- define "appwalker.modelCallers" -}}
[frontier, actuator, diagnostics, gateway, walk]
{{- end }}

{{/* The Redis URL in parts. */}}
{{- define "appwalker.redis" -}}
{{- $url := include "appwalker.redisUrl" . -}}
{{- $sentinel := contains "+sentinel://" $url -}}
{{- $path := regexReplaceAll "^[^/]*//([^/@]*@)?" $url "" | splitList "/" -}}
{{- $addresses := list -}}
{{- range first $path | splitList "," -}}
{{- $port := ternary "" (ternary ":26379" ":6379" $sentinel) (regexMatch ":[0-9]+$" .) -}}
{{- $addresses = append $addresses (print . $port) -}}
{{- end -}}
addresses: {{ toJson $addresses }}
tls: {{ hasPrefix "rediss" $url }}
username: {{ regexFind "//[^/@]*@" $url | trimAll "/@" | quote }}
{{- if $sentinel }}
{{- $path = rest $path }}
master: {{ first $path | quote }}
{{- end }}
database: {{ rest $path | first | default "0" | quote }}
{{- end }}

{{/* The entries of `secrets` that the chart has to generate. */}}
{{- define "appwalker.generated" -}}
{{- $secrets := .Values.secrets -}}
{{- if ne (empty $secrets.s3AccessKey.name) (empty $secrets.s3SecretKey.name) -}}
{{- fail "Name a Secret for both secrets.s3AccessKey and secrets.s3SecretKey, or for neither." -}}
{{- end -}}
{{- $needed := list "vaultKey" -}}
{{- if not .Values.redis.url }}{{ $needed = append $needed "redisPassword" }}{{ end -}}
{{- if not .Values.s3.endpoint }}{{ $needed = concat $needed (list "s3AccessKey" "s3SecretKey") }}{{ end -}}
{{- $generated := dict -}}
{{- range $needed -}}
{{- if not (get $secrets .).name -}}
{{- $_ := set $generated . (dict "name" (include "appwalker.name" (list $ "generated")) "key" .) -}}
{{- end -}}
{{- end -}}
{{ toYaml $generated }}
{{- end }}

{{/* The entries of `secrets` that are in use, named or generated. */}}
{{- define "appwalker.secrets" -}}
{{- $used := include "appwalker.generated" . | fromYaml -}}
{{- range $entry, $reference := .Values.secrets -}}
{{- if $reference.name }}{{ $_ := set $used $entry $reference }}{{ end -}}
{{- end -}}
{{ toYaml $used }}
{{- end }}

{{/* The variables that are no secret. */}}
{{- define "appwalker.variables" -}}
APPWALKER_LOG_LEVEL: {{ .Values.logLevel }}
APPWALKER_REDIS_URL: {{ include "appwalker.redisUrl" . | quote }}
APPWALKER_S3_ENDPOINT: {{ include "appwalker.s3Endpoint" . | quote }}
APPWALKER_S3_BUCKET: {{ .Values.s3.bucket | quote }}
{{- with .Values.s3.region }}
APPWALKER_S3_REGION: {{ quote . }}
{{- end }}
{{- with .Values.s3.prefix }}
APPWALKER_S3_PREFIX: {{ quote . }}
{{- end }}
{{- with include "appwalker.modelUrl" . }}
APPWALKER_MODEL: {{ quote $.Values.model.name }}
APPWALKER_MODEL_BASE_URL: {{ quote . }}
APPWALKER_MODEL_TIMEOUT_S: {{ $.Values.model.timeoutSeconds | default 60 | quote }}
APPWALKER_MODEL_IMAGES: {{ dig "images" true $.Values.model | quote }}
{{- end }}
{{- if .Values.secrets.redisCa.name }}
APPWALKER_REDIS_CA_FILE: /etc/appwalker/redis-ca/ca.crt
{{- end }}
{{- if .Values.secrets.s3Ca.name }}
APPWALKER_S3_CA_FILE: /etc/appwalker/s3-ca/ca.crt
{{- end }}
{{- end }}
