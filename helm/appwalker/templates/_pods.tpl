{{/* What every pod has, the bundled servers too. Takes the root context. */}}
{{- define "appwalker.podBasics" -}}
automountServiceAccountToken: false
{{- /* A Service named appwalker-metrics would otherwise set APPWALKER_METRICS_PORT to tcp://... */}}
enableServiceLinks: false
securityContext:
  {{- toYaml .Values.podSecurityContext | nindent 2 }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "appwalker.image" -}}
{{- $image := .Values.image -}}
{{- if $image.digest -}}
{{ $image.repository }}@{{ $image.digest }}
{{- else -}}
{{ $image.repository }}:{{ $image.tag | default .Chart.AppVersion }}
{{- end -}}
{{- end }}

{{/*
The pod template for an appwalker command. It takes a dict:
  root, component
  own        the values of the service or job, merged over `defaults`
  args       the command's arguments
  variables  those that the chart sets for it; the user's `env` wins
  serves     whether it has a port and probes; if not, it is a Job's pod
  httpPort   the port that it serves in place of metrics, if any
  config     the name of a ConfigMap that holds an appwalker.toml, if any
*/}}
{{- define "appwalker.pod" -}}
{{- $root := .root -}}
{{- $own := .own -}}
{{- $secrets := include "appwalker.secrets" $root | fromYaml -}}
{{- $authorities := pick $secrets "redisCa" "s3Ca" -}}
{{- $folders := dict "redisCa" "redis-ca" "s3Ca" "s3-ca" -}}
{{- $secretVariables := dict
      "vaultKey" "APPWALKER_VAULT_KEY"
      "redisPassword" "APPWALKER_REDIS_PASSWORD"
      "redisSentinelPassword" "APPWALKER_REDIS_SENTINEL_PASSWORD"
      "s3AccessKey" "APPWALKER_S3_ACCESS_KEY"
      "s3SecretKey" "APPWALKER_S3_SECRET_KEY" -}}
{{- if has .component (include "appwalker.modelCallers" . | fromYamlArray) -}}
{{- $_ := set $secretVariables "modelApiKey" "APPWALKER_MODEL_API_KEY" -}}
{{- end -}}
metadata:
  labels:
    {{- merge (include "appwalker.labels" (list $root .component) | fromYaml) $own.podLabels | toYaml | nindent 4 }}
    {{- if and .serves (not .httpPort) }}
    appwalker/metrics: "true"
    {{- end }}
  annotations:
    checksum/settings: {{ include "appwalker.variables" $root | sha256sum | quote }}
    {{- with $own.podAnnotations }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  {{- include "appwalker.podBasics" $root | nindent 2 }}
  serviceAccountName: {{ include "appwalker.serviceAccount" $root }}
  terminationGracePeriodSeconds: {{ int $own.terminationGracePeriodSeconds }}
  {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $own $key }}
  {{- dict $key . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
  {{- if not .serves }}
  restartPolicy: Never
  {{- else if $own.topologySpreadConstraints }}
  topologySpreadConstraints:
    {{- toYaml $own.topologySpreadConstraints | nindent 4 }}
  {{- else }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "appwalker.selector" (list $root .component) | nindent 10 }}
  {{- end }}
  containers:
    - name: {{ .component }}
      image: {{ include "appwalker.image" $root | quote }}
      imagePullPolicy: {{ $root.Values.image.pullPolicy }}
      args: {{ toStrings .args | toJson }}
      envFrom:
        - configMapRef:
            name: {{ include "appwalker.name" (list $root) }}
        {{- with $own.envFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      env:
        {{- range $entry, $variable := $secretVariables }}
        {{- with and (not (hasKey $own.env $variable)) (get $secrets $entry) }}
        - name: {{ $variable }}
          valueFrom:
            secretKeyRef: {{ toJson . }}
        {{- end }}
        {{- end }}
        {{- if not .serves }}
        - name: JOB_UID
          valueFrom:
            fieldRef:
              fieldPath: metadata.labels['batch.kubernetes.io/controller-uid']
        {{- end }}
        {{- range $name, $value := mergeOverwrite (.variables | default dict) $own.env }}
        - name: {{ quote $name }}
          value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
        {{- end }}
      {{- if .serves }}
      {{- $portName := .httpPort | empty | ternary "metrics" "http" }}
      {{- /* A gateway stays in its Service while Redis is away, so that callers are told which server it is. */}}
      {{- $readiness := .httpPort | empty | ternary "/readyz" "/healthz" }}
      ports:
        - name: {{ $portName }}
          containerPort: {{ .httpPort | default $root.Values.metrics.port | int }}
      {{- range $probe, $path := dict "startup" "/healthz" "liveness" "/healthz" "readiness" $readiness }}
      {{ $probe }}Probe:
        httpGet: {path: {{ $path }}, port: {{ $portName }}}
        {{- with get $own.probes $probe }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      {{- end }}
      {{- end }}
      resources:
        {{- toYaml $own.resources | nindent 8 }}
      securityContext:
        {{- toYaml $root.Values.securityContext | nindent 8 }}
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if $own.browser }}
        - {name: shm, mountPath: /dev/shm}
        {{- end }}
        {{- range $entry, $_ := $authorities }}
        - {name: {{ get $folders $entry }}, mountPath: /etc/appwalker/{{ get $folders $entry }}, readOnly: true}
        {{- end }}
        {{- if .config }}
        - {name: config, mountPath: /etc/appwalker/config, readOnly: true}
        {{- end }}
        {{- with $own.volumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: tmp
      emptyDir: {sizeLimit: {{ $own.tmpSize }}}
    {{- with $own.browser }}
    - name: shm
      emptyDir: {medium: Memory, sizeLimit: {{ .shmSize }}}
    {{- end }}
    {{- range $entry, $reference := $authorities }}
    - name: {{ get $folders $entry }}
      secret:
        secretName: {{ quote $reference.name }}
        items:
          - {key: {{ quote $reference.key }}, path: ca.crt}
    {{- end }}
    {{- with .config }}
    - name: config
      configMap: {name: {{ . }}}
    {{- end }}
    {{- with $own.volumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
