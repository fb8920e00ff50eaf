{{/* Non-empty if this release holds what the controllers share. */}}
{{- define "tessera.holdsShared" -}}
{{- if or (not .Values.only) (has "shared" .Values.only) }}true{{ end }}
{{- end }}

{{/*
JSON: for every controller that the chart knows, its values over the defaults, with
  needs    its file in generated/needs
  enabled  whether it runs in the cluster
  held     whether this release installs it
*/}}
{{- define "tessera.controllers" -}}
{{- $controllers := dict }}
{{- range $path, $_ := .Files.Glob "generated/needs/*.yaml" }}
  {{- $name := base $path | trimSuffix ".yaml" }}
  {{- $values := mergeOverwrite (deepCopy $.Values.defaults) (get $.Values.controllers $name | default dict | deepCopy) }}
  {{- $named := has $name $.Values.only }}
  {{- $_ := set $values "needs" ($.Files.Get $path | fromYaml) }}
  {{- $_ := set $values "held" (or $named (and $values.enabled (not $.Values.only))) }}
  {{- $_ := set $values "enabled" (or $named $values.enabled) }}
  {{- $_ := set $controllers $name $values }}
{{- end }}
{{- toJson $controllers }}
{{- end }}

{{/* Takes (list $ name [extra labels]). Selectors use the name alone, so that an object can move between releases. */}}
{{- define "tessera.labels" -}}
{{- $root := first . }}
{{- $labels := dict
  "app.kubernetes.io/name" (index . 1)
  "app.kubernetes.io/part-of" "tessera"
  "app.kubernetes.io/instance" $root.Release.Name
  "app.kubernetes.io/managed-by" $root.Release.Service
}}
{{- range slice . 2 }}{{ $labels = merge $labels . }}{{ end }}
{{- toYaml $labels }}
{{- end }}

{{/* The metadata of a namespaced object. Takes what tessera.labels takes. */}}
{{- define "tessera.metadata" -}}
name: {{ index . 1 }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "tessera.labels" . | nindent 2 }}
{{- end }}

{{/* Takes (list $ name object): a manifest from the chart's files, with the chart's labels added. */}}
{{- define "tessera.shipped" -}}
{{- $object := last . }}
{{- $labels := include "tessera.labels" (list (first .) (index . 1) ($object.metadata.labels | default dict)) }}
{{- $_ := set $object.metadata "labels" (fromYaml $labels) }}
{{- toYaml $object }}
{{- end }}

{{/* The fields of a pod's spec that controllers and NATS have in common. Takes (list $ values). */}}
{{- define "tessera.podSettings" -}}
{{- $settings := pick (last .) "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- $_ := set $settings "securityContext" (last .).podSecurityContext }}
{{- $_ := set $settings "imagePullSecrets" (first .).Values.imagePullSecrets -}}
enableServiceLinks: false
{{- range $key, $value := $settings }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- define "tessera.containerSecurity" -}}
allowPrivilegeEscalation: false
readOnlyRootFilesystem: true
capabilities:
  drop: [ALL]
{{- end }}
