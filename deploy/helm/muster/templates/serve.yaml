apiVersion: apps/v1
kind: Deployment
metadata: {{- include "muster.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  {{- if include "muster.shared" . }}
  strategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 0, maxSurge: 1}}
  {{- else }}
  strategy: {type: Recreate}
  {{- end }}
  selector:
    matchLabels:
      {{- include "muster.selector" . | nindent 6 }}
      app.kubernetes.io/component: serve
  template: {{- include "muster.pod" (list . "serve") | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "muster.metadata" . | nindent 2 }}
spec:
  ports: [{name: http, port: 8080, targetPort: http}]
  selector:
    {{- include "muster.selector" . | nindent 4 }}
    app.kubernetes.io/component: serve
{{- /* A budget for one replica would either do nothing or block every drain. */}}
{{- if gt (int .Values.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "muster.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      {{- include "muster.selector" . | nindent 6 }}
      app.kubernetes.io/component: serve
{{- end }}
