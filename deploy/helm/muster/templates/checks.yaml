{{- /* Renders nothing. It refuses values that would be unsafe, before anything is installed. */ -}}
{{- $config := .Values.config }}
{{- $access := .Values.access }}

{{- range list "clusters" "staff" "chat" }}
  {{- if not (get $config .) }}{{ fail (printf "config.%s is required; see docs/operations.md" .) }}{{ end }}
{{- end }}
{{- range list "listen" "data_dir" }}
  {{- if hasKey $config . }}{{ fail (printf "remove config.%s: the chart sets it" .) }}{{ end }}
{{- end }}

{{- if and (or (gt (int .Values.replicas) 1) .Values.workers) (not (include "muster.shared" .)) }}
  {{- fail "more than one replica, or a worker, needs both config.database_url and config.redis_url" }}
{{- end }}

{{- $listed := dict }}
{{- range $name, $cluster := $config.clusters }}
  {{- if not $cluster.kubeconfig }}
    {{- range $cluster.namespaces }}
      {{- if has . (list $.Release.Namespace "kube-system" "kube-public" "kube-node-lease") }}
        {{- fail (printf "config.clusters.%s: Muster never works in its own namespace or the system's, and %s is one" $name .) }}
      {{- end }}
      {{- if not (hasKey $access.namespaces .) }}
        {{- fail (printf "config.clusters.%s lists %s: set access.namespaces.%s to read, operate or drill" $name . .) }}
      {{- end }}
      {{- $_ := set $listed . true }}
    {{- end }}
    {{- $first := first $cluster.namespaces }}
    {{- if and $access.nodeFaults (ne (get $access.namespaces $first) "drill") }}
      {{- fail (printf "access.nodeFaults: a node's fault runs as a pod in the first namespace of config.clusters.%s, so %s needs the step drill" $name $first) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $namespace, $_ := $access.namespaces }}
  {{- if not (hasKey $listed $namespace) }}
    {{- fail (printf "access.namespaces.%s: no entry of config.clusters lists it for this cluster, so its Role would not be used" $namespace) }}
  {{- end }}
{{- end }}

{{- $drills := has "drill" (values $access.namespaces) }}
{{- if and (not $drills) (or $access.nodeFaults (ne $access.engine "native")) }}
  {{- fail "access.nodeFaults and access.engine need a namespace with the step drill" }}
{{- end }}
{{- $engine := dig "faults" "engine" "native" $config }}
{{- if and $drills (not (has $engine (list "native" $access.engine))) }}
  {{- fail (printf "config.faults.engine is %s, which needs its rights: set access.engine to it too" $engine) }}
{{- end }}

{{- include "muster.refuseSecrets" (list "config" $config) }}
{{- range .Values.env }}
  {{- include "muster.refuseSecrets" (list (printf "env.%s" .name) (.value | default "" | toString | replace "$(" "${")) }}
{{- end }}
{{- if and (contains "${" (toJson $config)) (not (or .Values.existingSecret .Values.env)) }}
  {{- fail "config uses ${NAME}: name the Secret that holds those keys in existingSecret" }}
{{- end }}
