{{- $fixed := dict "listen" "0.0.0.0:8080" "data_dir" "/var/lib/muster" -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "muster.metadata" . | nindent 2 }}
data:
  muster.yaml: | {{- merge $fixed .Values.config | toYaml | nindent 4 }}
  {{- range $path, $text := .Values.files }}
  {{ include "muster.fileKey" $path }}: {{ quote $text }}
  {{- end }}
