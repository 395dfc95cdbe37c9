{{/* Takes a path and the value there. The configuration becomes a ConfigMap, which far more people can read than a Secret. */}}
{{- define "muster.refuseSecrets" }}
  {{- $path := first . }}
  {{- $value := last . }}
  {{- if or (kindIs "map" $value) (kindIs "slice" $value) }}
    {{- range $key, $inner := $value }}
      {{- include "muster.refuseSecrets" (list (printf "%s.%v" $path $key) $inner) }}
    {{- end }}
  {{- else if $value }}
    {{- $text := toString $value }}
    {{- $secretKey := regexMatch `(token|secret|_key|heartbeat_url)$|\.group_webhooks\.` $path }}
    {{- $password := regexFind `://[^/@:]*:[^@]+@|[?&]password=[^&]+` $text }}
    {{- if or (and $secretKey (not (contains "${" $text))) (and $password (not (contains "${" $password))) }}
      {{- fail (printf "%s holds a secret: write \"${NAME}\" there, and put NAME into the Secret that existingSecret names" $path) }}
    {{- end }}
  {{- end }}
{{- end }}
