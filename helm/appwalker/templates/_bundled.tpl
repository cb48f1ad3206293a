{{/* One server with a volume at /data. It takes a dict: root, name, port, and `container`, its own fields as YAML. */}}
{{- define "appwalker.bundled" -}}
{{- $root := .root -}}
{{- $part := list $root .name -}}
{{- $own := (get $root.Values .name).bundled -}}
apiVersion: v1
kind: Service
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "appwalker.selector" $part | nindent 4 }}
  ports:
    - {name: {{ .name }}, port: {{ .port }}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "appwalker.metadata" $part | nindent 2 }}
spec:
  replicas: 1
  serviceName: {{ include "appwalker.name" $part }}
  selector:
    matchLabels:
      {{- include "appwalker.selector" $part | nindent 6 }}
  template:
    metadata:
      {{- /* No version label, so that an upgrade of App Walker does not restart the server. */}}
      labels:
        {{- include "appwalker.selector" $part | nindent 8 }}
    spec:
      {{- include "appwalker.podBasics" $root | nindent 6 }}
      containers:
        - name: {{ .name }}
          image: {{ quote $own.image }}
          {{- .container | nindent 10 }}
          ports:
            - {name: {{ .name }}, containerPort: {{ .port }}}
          resources:
            {{- toYaml $own.resources | nindent 12 }}
          securityContext:
            {{- toYaml $root.Values.securityContext | nindent 12 }}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $own.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ $own.storage }}
{{- end }}
