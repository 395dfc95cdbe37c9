{{- define "muster.name" -}}
{{ ternary .Release.Name (printf "%s-muster" .Release.Name) (hasPrefix "muster" .Release.Name) }}
{{- end }}

{{- define "muster.selector" -}}
app.kubernetes.io/name: muster
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "muster.labels" -}}
{{ include "muster.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The metadata of an object that is called after the release, and lives in its namespace. */}}
{{- define "muster.metadata" -}}
name: {{ include "muster.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "muster.labels" . | nindent 2 }}
{{- end }}

{{/* Not empty if several processes can run at once. */}}
{{- define "muster.shared" -}}
{{ if and .Values.config.database_url .Values.config.redis_url }}true{{ end }}
{{- end }}

{{/* The key of a ConfigMap cannot be a path. */}}
{{- define "muster.fileKey" -}}
{{ regexReplaceAll `[^\w.-]` . "_" }}-{{ sha256sum . | trunc 8 }}
{{- end }}
