{{/* Takes the root context and the command: serve or worker. */}}
{{- define "muster.pod" -}}
{{- $root := first . }}
{{- $command := last . }}
{{- $values := $root.Values }}
{{- $name := include "muster.name" $root -}}
metadata:
  labels:
    {{- include "muster.labels" $root | nindent 4 }}
    app.kubernetes.io/component: {{ $command }}
  annotations:
    {{- $checksum := list $values.config $values.files $values.access.nodes $values.access.nodeFaults | toJson | sha256sum }}
    {{- merge (dict "checksum/config" $checksum) $values.podAnnotations | toYaml | nindent 4 }}
spec:
  serviceAccountName: {{ $name }}
  # Otherwise a Service called muster sets variables such as MUSTER_PORT.
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 10001
    runAsGroup: 10001
    fsGroup: 10001
    seccompProfile: {type: RuntimeDefault}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels:
          {{- include "muster.selector" $root | nindent 10 }}
          app.kubernetes.io/component: {{ $command }}
  {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $values $key }}
  {{ $key }}: {{ toJson . }}
  {{- end }}
  {{- end }}
  containers:
    - name: muster
      {{- $repository := required "image.repository is required: build deploy/Dockerfile, and push it" $values.image.repository }}
      image: {{ printf "%s:%s" $repository ($values.image.tag | default $root.Chart.AppVersion) | quote }}
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args: [{{ $command }}]
      # No drill takes out a node that Muster runs on.
      {{- $node := dict "name" "MUSTER_NODE" "valueFrom" (dict "fieldRef" (dict "fieldPath" "spec.nodeName")) }}
      env: {{ append ($values.env | default list) $node | toJson }}
      {{- with $values.existingSecret }}
      envFrom: [{secretRef: {name: {{ quote . }}}}]
      {{- end }}
      resources: {{ toJson $values.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
      {{- if eq $command "serve" }}
      ports: [{name: http, containerPort: 8080}]
      # Not /readyz. Redis or one platform's socket is away for all replicas at once, and taking them out of the
      # Service would lose the webhooks and alerts that they can still store. /healthz answers once Muster has started.
      startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150}
      readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
      livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6}
      {{- if include "muster.shared" $root }}
      # Webhooks keep arriving until every proxy has heard that this pod is going.
      lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
      {{- end }}
      {{- end }}
      volumeMounts:
        - {name: config, mountPath: /etc/muster, readOnly: true}
        - {name: data, mountPath: /var/lib/muster}
        - {name: tmp, mountPath: /tmp}
        {{- if $values.kubeconfigSecret }}
        - {name: kubeconfigs, mountPath: /etc/kubeconfigs, readOnly: true}
        {{- end }}
  volumes:
    - name: config
      configMap:
        name: {{ $name }}
        items:
          - {key: muster.yaml, path: muster.yaml}
          {{- range $path, $_ := $values.files }}
          - {key: {{ include "muster.fileKey" $path }}, path: {{ quote $path }}}
          {{- end }}
    - name: data
      {{- if $values.config.database_url }}
      emptyDir: {}
      {{- else }}
      persistentVolumeClaim: {claimName: {{ $values.persistence.existingClaim | default $name | quote }}}
      {{- end }}
    - {name: tmp, emptyDir: {}}
    {{- with $values.kubeconfigSecret }}
    - {name: kubeconfigs, secret: {secretName: {{ quote . }}}}
    {{- end }}
{{- end }}
