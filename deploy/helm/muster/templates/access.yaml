{{- $access := .Values.access }}
{{- $rights := .Files.Get "rights.yaml" | fromYaml }}
{{- $name := include "muster.name" . }}
{{- $account := dict "kind" "ServiceAccount" "name" $name "namespace" .Release.Namespace -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "muster.metadata" . | nindent 2 }}

{{- $firstNamespaces := list }}
{{- range .Values.config.clusters }}
  {{- if not .kubeconfig }}{{ $firstNamespaces = append $firstNamespaces (first .namespaces) }}{{ end }}
{{- end }}

{{- range $namespace, $step := $access.namespaces }}
  {{- $rules := $rights.namespaced.read }}
  {{- if ne $step "read" }}{{ $rules = concat $rules $rights.namespaced.operate }}{{ end }}
  {{- if eq $step "drill" }}
    {{- $rules = concat $rules $rights.namespaced.drill (get $rights.namespaced $access.engine | default list) }}
    {{- if and $access.nodeFaults (has $namespace $firstNamespaces) }}{{ $rules = concat $rules $rights.namespaced.nodes }}{{ end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- include "muster.labels" $ | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote $namespace }}
  labels: {{- include "muster.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects: [{{ toJson $account }}]
{{- end }}

{{- range $purpose, $rules := $rights.clusterWide }}
  {{- if or (eq $purpose $access.engine) (and (eq $purpose "nodes") (or $access.nodes $access.nodeFaults)) }}
    {{- $clusterName := printf "%s-%s-%s" $name $.Release.Namespace $purpose }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  labels: {{- include "muster.labels" $ | nindent 4 }}
rules: {{- toYaml $rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}
  labels: {{- include "muster.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }}}
subjects: [{{ toJson $account }}]
  {{- end }}
{{- end }}
