{{- $fixed := dict "listen" "0.0.0.0:8080" "data_dir" "/var/lib/muster" -}}
{{- /* The right to create a probe's pod would also create a node fault's, so Muster has to refuse that itself. */ -}}
{{- if and .Values.access.nodes (not .Values.access.nodeFaults) }}
  {{- range $name, $cluster := .Values.config.clusters }}
    {{- if not $cluster.kubeconfig }}
      {{- $fixed = merge $fixed (dict "clusters" (dict $name (dict "node_faults" false))) }}
    {{- end }}
  {{- end }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "muster.metadata" . | nindent 2 }}
data:
  muster.yaml: | {{- merge $fixed .Values.config | toYaml | nindent 4 }}
  {{- range $path, $text := .Values.files }}
  {{ include "muster.fileKey" $path }}: {{ quote $text }}
  {{- end }}
