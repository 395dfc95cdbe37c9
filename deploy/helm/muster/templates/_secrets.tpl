{{/* Takes a path and the value there. Far more people can read a ConfigMap or a Deployment than a Secret. */}}
{{- define "muster.refuseSecrets" }}
  {{- $path := first . }}
  {{- $value := last . }}
  {{- if or (kindIs "map" $value) (kindIs "slice" $value) }}
    {{- range $key, $inner := $value }}
      {{- include "muster.refuseSecrets" (list (printf "%s.%v" $path $key) $inner) }}
    {{- end }}
  {{- else if $value }}
    {{- $text := toString $value }}
    {{- $secretKey := regexMatch `(token|secret|password|_key|heartbeat_url)$|\.group_webhooks\.` (lower $path) }}
    {{- $password := regexFind `://[^/@:]*:[^@]+@|[?&](password|key)=[^&]+` $text }}
    {{- if or (and $secretKey (not (contains "${" $text))) (and $password (not (contains "${" $password))) }}
      {{- fail (printf "%s holds a secret: put it into the Secret that existingSecret names, and write \"${NAME}\" in config" $path) }}
    {{- end }}
  {{- end }}
{{- end }}
