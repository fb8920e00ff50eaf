{{/*
Wiring connects a controller to what it needs. Each template here takes a dict of root ($), name and values, and adds
to these entries of it:
  flags    by name, without dashes
  env      by name: a dict with value or valueFrom
  mounts   volume sources by name; each is mounted at /etc/tessera/<name>
  egress   TCP ports that it must reach
*/}}
{{- define "tessera.wire" -}}
{{- $_ := set . "flags" (merge (dict
  "metrics-bind-address" ":8080"
  "health-probe-bind-address" ":8081"
  "lease-namespace" .root.Release.Namespace
  "log-level" .values.logLevel
) (.values.flags | default dict)) }}
{{- $_ := set . "env" (dict "TESSERA_REPLICA_ID" (dict "valueFrom" (dict "fieldRef" (dict "fieldPath" "metadata.name")))) }}
{{- $_ := set . "mounts" dict }}
{{- $_ := set . "egress" .values.networkPolicy.apiServerPorts }}
{{- include "tessera.wire.heap" . }}
{{- if eq .root.Values.nats.mode "bundled" }}{{ include "tessera.wire.bundledNats" . }}{{ end }}
{{- if eq .root.Values.nats.mode "external" }}{{ include "tessera.wire.externalNats" . }}{{ end }}
{{- if has .name (list "workloads" "jobs") }}{{ include "tessera.wire.s3" . }}{{ end }}
{{- if has .name (list "policy" "namespaces" "consul") }}{{ include (printf "tessera.wire.%s" .name) . }}{{ end }}
{{- include "tessera.wire.userEnv" . }}
{{- end }}

{{/* Takes (list wiring variable secret key). */}}
{{- define "tessera.wire.secretVariable" -}}
{{- $reference := dict "name" (index . 2) "key" (index . 3) }}
{{- $_ := set (first .).env (index . 1) (dict "valueFrom" (dict "secretKeyRef" $reference)) }}
{{- end }}

{{/* Takes (list wiring flag secret key), and does nothing without a Secret. The pod sees no other key of it. */}}
{{- define "tessera.wire.secretFile" -}}
{{- $wiring := first . }}
{{- $flag := index . 1 }}
{{- $key := index . 3 }}
{{- with index . 2 }}
  {{- $_ := set $wiring.mounts $flag (dict "secret" (dict "secretName" . "items" (list (dict "key" $key "path" $key)))) }}
  {{- $_ := set $wiring.flags $flag (printf "/etc/tessera/%s/%s" $flag $key) }}
{{- end }}
{{- end }}

{{/* Takes (list wiring address defaultPort). */}}
{{- define "tessera.wire.egress" -}}
{{- $port := regexFind ":[0-9]+(/|$)" (index . 1) | trimAll ":/" | default (last .) | atoi }}
{{- $_ := set (first .) "egress" (append (first .).egress $port) }}
{{- end }}

{{- define "tessera.mebibytes" -}}
{{- $text := include "tessera.literal" . }}
{{- $unit := regexFind "[A-Za-z]*$" $text }}
{{- $units := dict "" 1 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "Ki" 1024 "Mi" 1048576 "Gi" 1073741824 "Ti" 1099511627776 }}
{{- divf (mulf (trimSuffix $unit $text) (get $units $unit)) 1048576 | int }}
{{- end }}

{{- define "tessera.millicores" -}}
{{- $text := include "tessera.literal" . }}
{{- mulf (trimSuffix "m" $text) (hasSuffix "m" $text | ternary 1 1000) | int }}
{{- end }}

{{/* Leaves 128 MiB for Node itself and a quarter of the rest for buffers, so that V8 collects before the kernel kills. */}}
{{- define "tessera.wire.heap" -}}
{{- with dig "limits" "memory" "" .values.resources }}
  {{- $limit := include "tessera.mebibytes" . | atoi }}
  {{- if lt $limit 128 }}
    {{- fail (printf "controllers.%s.resources.limits.memory, or that of defaults, must be at least 128Mi" $.name) }}
  {{- end }}
  {{- if gt (dig "requests" "memory" 0 $.values.resources | include "tessera.mebibytes" | atoi) $limit }}
    {{- fail (printf "controllers.%s.resources.requests.memory, or that of defaults, must not be above the limit" $.name) }}
  {{- end }}
  {{- $heap := max (div $limit 2) (div (mul (sub $limit 128) 3) 4) }}
  {{- $_ := set $.env "NODE_OPTIONS" (dict "value" (printf "--max-old-space-size=%d" $heap)) }}
{{- end }}
{{- end }}

{{- define "tessera.wire.bundledNats" -}}
{{- $nats := .root.Values.nats.bundled }}
{{- $user := printf "tessera-%s" .name }}
{{- $url := printf "%s://tessera-nats.%s.svc:4222" ($nats.tls.enabled | ternary "tls" "nats") .root.Release.Namespace }}
{{- $_ := set .flags "nats-url" $url }}
{{- $_ := set .flags "nats-user" $user }}
{{- include "tessera.wire.secretVariable" (list . "TESSERA_NATS_PASSWORD" (include "tessera.natsPasswords" .root) $user) }}
{{- include "tessera.wire.egress" (list . $url "") }}
{{- if $nats.tls.enabled }}
  {{- $secret := include "tessera.certificateSecret" (dict "service" "tessera-nats" "values" $nats.tls "key" "nats.bundled.tls") }}
  {{- include "tessera.wire.secretFile" (list . "nats-ca-file" $secret "ca.crt") }}
{{- end }}
{{- end }}

{{- define "tessera.natsPasswords" -}}
{{ .Values.nats.bundled.existingSecret | default "tessera-nats-passwords" }}
{{- end }}

{{- define "tessera.wire.externalNats" -}}
{{- $nats := .root.Values.nats.external }}
{{- $user := printf "tessera-%s" .name }}
{{- $_ := set .flags "nats-url" (required "nats.external.url is required when nats.mode is external" $nats.url) }}
{{- range splitList "," $nats.url }}{{ include "tessera.wire.egress" (list $ . "4222") }}{{ end }}
{{- if ne $nats.auth "none" }}
  {{- $secret := required "nats.external.existingSecret is required unless nats.external.auth is none" $nats.existingSecret }}
  {{- if eq $nats.auth "creds" }}
    {{- include "tessera.wire.secretFile" (list . "nats-creds-file" $secret $user) }}
  {{- else }}
    {{- include "tessera.wire.secretVariable" (list . (printf "TESSERA_NATS_%s" (upper $nats.auth)) $secret $user) }}
  {{- end }}
  {{- if eq $nats.auth "password" }}{{ $_ := set .flags "nats-user" $user }}{{ end }}
{{- end }}
{{- include "tessera.wire.secretFile" (list . "nats-ca-file" $nats.ca.name $nats.ca.key) }}
{{- include "tessera.wire.secretFile" (list . "nats-cert-file" $nats.clientCertificate "tls.crt") }}
{{- include "tessera.wire.secretFile" (list . "nats-key-file" $nats.clientCertificate "tls.key") }}
{{- end }}

{{- define "tessera.wire.s3" -}}
{{- $s3 := .root.Values.s3 }}
{{- range $setting, $value := dict "BUCKET_NAME" $s3.bucket "REGION" $s3.region "ENDPOINT" $s3.endpoint "PORT" $s3.port }}
  {{- $variable := printf "PUSHCACHE_AWS_%s" $setting }}
  {{- if $value }}
    {{- $_ := required "s3.existingSecret is required with the other values of s3" $s3.existingSecret }}
    {{- $_ := set $.env $variable (dict "value" (include "tessera.literal" $value)) }}
  {{- else if $s3.existingSecret }}
    {{- $reference := dict "name" $s3.existingSecret "key" $variable "optional" true }}
    {{- $_ := set $.env $variable (dict "valueFrom" (dict "secretKeyRef" $reference)) }}
  {{- end }}
{{- end }}
{{- if $s3.existingSecret }}
  {{- range list "PUSHCACHE_AWS_ACCESS_KEY_ID" "PUSHCACHE_AWS_SECRET_ACCESS_KEY" }}
    {{- include "tessera.wire.secretVariable" (list $ . $s3.existingSecret .) }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "tessera.wire.policy" -}}
{{- if not .values.allNamespaces }}
  {{- $namespaces := .values.watchNamespaces | default (list .root.Release.Namespace) }}
  {{- $_ := set .env "WATCH_NAMESPACE" (dict "value" (join "," $namespaces)) }}
{{- else if .values.watchNamespaces }}
  {{- fail "controllers.policy.watchNamespaces must be empty when controllers.policy.allNamespaces is true" }}
{{- end }}
{{- with .values.targetKubeconfig }}
  {{- include "tessera.wire.secretFile" (list $ "target-kubeconfig-path" .name .key) }}
{{- end }}
{{- end }}

{{- define "tessera.wire.namespaces" -}}
{{- $secret := include "tessera.certificateSecret" (dict
  "service" "tessera-namespaces" "values" .values.certificate "key" "controllers.namespaces.certificate"
) }}
{{- $_ := set .mounts "config" (dict "configMap" (dict "name" "tessera-namespaces")) }}
{{- $_ := set .mounts "webhook" (dict "secret" (dict "secretName" $secret)) }}
{{- $_ := set .flags "config-file" "/etc/tessera/config/config.yaml" }}
{{- $_ := set .flags "cert-dir" "/etc/tessera/webhook" }}
{{- $_ := set .flags "webhook-addr" ":9443" }}
{{- end }}

{{- define "tessera.wire.consul" -}}
{{- $address := required "controllers.consul.address is required" .values.address }}
{{- $https := hasPrefix "https://" $address }}
{{- if and (or .values.ca.name .values.clientCertificate) (not $https) }}
  {{- fail "controllers.consul.address must start with https:// when there is a ca or a clientCertificate" }}
{{- end }}
{{- $_ := set .flags "consul-address" $address }}
{{- $_ := set .flags "datacenter" (required "controllers.consul.datacenter is required" .values.datacenter) }}
{{- include "tessera.wire.egress" (list . $address ($https | ternary "443" "80")) }}
{{- include "tessera.wire.secretFile" (list . "consul-token-file" .values.token.name .values.token.key) }}
{{- include "tessera.wire.secretFile" (list . "consul-ca-file" .values.ca.name .values.ca.key) }}
{{- include "tessera.wire.secretFile" (list . "consul-cert-file" .values.clientCertificate "tls.crt") }}
{{- include "tessera.wire.secretFile" (list . "consul-key-file" .values.clientCertificate "tls.key") }}
{{- end }}

{{/* A variable in `env` takes the place of the chart's own of that name. */}}
{{- define "tessera.wire.userEnv" -}}
{{- $credentials := concat .values.needs.secretVariables (list "PUSHCACHE_AWS_ACCESS_KEY_ID" "PUSHCACHE_AWS_SECRET_ACCESS_KEY") }}
{{- range .values.env }}
  {{- if and (has .name $credentials) (not (dig "valueFrom" "secretKeyRef" "" .)) }}
    {{- fail (printf "controllers.%s.env, or that of defaults: %s must come from valueFrom.secretKeyRef" $.name .name) }}
  {{- end }}
  {{- $_ := unset $.env .name }}
{{- end }}
{{- end }}

{{/* A value as an argument or variable. Kubernetes would expand $(NAME), and Go would print a million as 1e+06. */}}
{{- define "tessera.literal" -}}
{{ kindIs "string" . | ternary . (toJson .) | replace "$" "$$" }}
{{- end }}
