{{- with include "appwalker.generated" . | fromYaml }}
{{- $name := include "appwalker.name" (list $ "generated") }}
{{- $data := (lookup "v1" "Secret" $.Release.Namespace $name).data | default dict }}
{{- range $entry, $_ := . }}
{{- if not (hasKey $data $entry) }}
{{- $_ := set $data $entry (randAlphaNum (eq $entry "s3AccessKey" | ternary 20 40) | b64enc) }}
{{- end }}
{{- end }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "appwalker.metadata" (list $ "generated") | nindent 2 }}
  annotations:
    {{- /* The volumes outlive the release, and their logins cannot be read without the vault key. */}}
    helm.sh/resource-policy: keep
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
