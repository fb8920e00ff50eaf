{{- if include "tessera.holdsShared" . }}
{{- with .Values.monitoring }}
{{- if .rules.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "tessera.metadata" (list $ "tessera" .rules.labels) | nindent 2 }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "tessera.metadata" (list $ "tessera-dashboard" .dashboard.labels) | nindent 2 }}
data:
  tessera.json: | {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
{{- end }}
