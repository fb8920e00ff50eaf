{{/*
These take a dict of
  root     $
  service  the Service that the certificate is for
  values   its values: source, existingSecret and issuerRef
  key      where those stand, for messages
*/}}

{{- define "tessera.certificateSecret" -}}
{{- range $setting, $source := dict "existingSecret" "secret" "caBundle" "secret" "issuerRef" "cert-manager" }}
  {{- if and (get $.values $setting) (ne $.values.source $source) }}
    {{- fail (printf "%s.%s would be ignored: empty it, or set %s.source to %s" $.key $setting $.key $source) }}
  {{- end }}
{{- end }}
{{- if eq .values.source "secret" }}
  {{- required (printf "%s.existingSecret is required when its source is secret" .key) .values.existingSecret }}
{{- else }}
  {{- .service }}-tls
{{- end }}
{{- end }}

{{/* The objects that provide the certificate. If the chart makes it, `caBundle` is set in the dict as well. */}}
{{- define "tessera.certificate" -}}
{{- $secret := include "tessera.certificateSecret" . }}
{{- $namespace := .root.Release.Namespace }}
{{- $host := printf "%s.%s.svc" .service $namespace }}
{{- /* localhost is for kubectl port-forward. */}}
{{- $names := list $host .service "localhost" }}
{{- if eq .values.source "chart" }}
  {{- $data := (lookup "v1" "Secret" $namespace $secret).data }}
  {{- if not $data }}
    {{- $ca := genCAWithKey (printf "%s-ca" .service) 3650 (genPrivateKey "ecdsa") }}
    {{- $leaf := genSignedCertWithKey .service nil $names 3650 $ca (genPrivateKey "ecdsa") }}
    {{- $data = dict "ca.crt" (b64enc $ca.Cert) "tls.crt" (b64enc $leaf.Cert) "tls.key" (b64enc $leaf.Key) }}
  {{- end }}
  {{- $_ := set . "caBundle" (get $data "ca.crt") }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "tessera.metadata" (list .root $secret) | nindent 2 }}
type: kubernetes.io/tls
data: {{- toYaml $data | nindent 2 }}
{{- else if eq .values.source "cert-manager" }}
{{- if not .values.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "tessera.metadata" (list .root .service) | nindent 2 }}
spec:
  selfSigned: {}
{{- else if not .values.issuerRef.name }}
  {{- fail (printf "%s.issuerRef.name is required" .key) }}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "tessera.metadata" (list .root .service) | nindent 2 }}
spec:
  secretName: {{ $secret }}
  {{- if .values.issuerRef }}
  dnsNames: {{ list $host | toJson }}
  issuerRef: {{ toJson .values.issuerRef }}
  {{- else }}
  commonName: {{ .service }}
  dnsNames: {{ toJson $names }}
  issuerRef: { kind: Issuer, name: {{ .service }} }
  # A self-signed certificate is its own authority, so each renewal would have to reach every client at once.
  duration: 87600h0m0s
  {{- end }}
{{- end }}
{{- end }}
