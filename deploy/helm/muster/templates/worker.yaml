{{- if .Values.workers -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "muster.name" . }}-worker
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "muster.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.workers }}
  # A worker has no port to probe. One that cannot start exits, and so never counts as available.
  minReadySeconds: 20
  selector:
    matchLabels:
      {{- include "muster.selector" . | nindent 6 }}
      app.kubernetes.io/component: worker
  template: {{- include "muster.pod" (list . "worker") | nindent 4 }}
{{- end }}
