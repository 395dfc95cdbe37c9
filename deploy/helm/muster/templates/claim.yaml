{{- if not (or .Values.config.database_url .Values.persistence.existingClaim) -}}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "muster.metadata" . | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep  # it holds the audit record, and every undo that is still due
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: {requests: {storage: {{ .Values.persistence.size }}}}
{{- end }}
