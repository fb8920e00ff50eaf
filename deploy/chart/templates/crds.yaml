{{- /* A CRD that one controller needs comes with that controller. One that several need comes with `shared`. */}}
{{- if .Values.crds.install }}
{{- $controllers := include "tessera.controllers" . | fromJson }}
{{- range $path, $_ := .Files.Glob "generated/crds/*.yaml" }}
  {{- $users := list }}
  {{- $enabled := false }}
  {{- range $controllers }}
    {{- if has (base $path | trimSuffix ".yaml") .needs.crds }}
      {{- $users = append $users . }}
      {{- $enabled = or $enabled .enabled }}
    {{- end }}
  {{- end }}
  {{- if eq (len $users) 1 | ternary (first $users).held (and $enabled (include "tessera.holdsShared" $)) }}
    {{- $definition := $.Files.Get $path | fromYaml }}
    {{- $keep := dict "helm.sh/resource-policy" "keep" "argocd.argoproj.io/sync-options" "Delete=false,Prune=false" }}
    {{- $_ := set $definition.metadata "annotations" (merge $keep ($definition.metadata.annotations | default dict)) }}
---
{{ include "tessera.shipped" (list $ "tessera" $definition) }}
  {{- end }}
{{- end }}
{{- end }}
