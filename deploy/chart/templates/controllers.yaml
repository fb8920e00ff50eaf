{{- $pinned := dict }}
{{- range $app, $values := include "tessera.controllers" . | fromJson }}
{{- if $values.held }}
{{- with $values.image.digest }}
  {{- if hasKey $pinned . }}
    {{- fail (printf "controllers.%s.image.digest, or that of defaults, is also that of %s: each controller has its own image" $app (get $pinned .)) }}
  {{- end }}
  {{- $_ := set $pinned . $app }}
{{- end }}
{{- with dig "limits" "cpu" "" $values.resources }}
  {{- if gt (dig "requests" "cpu" 0 $values.resources | include "tessera.millicores" | atoi) (include "tessera.millicores" . | atoi) }}
    {{- fail (printf "controllers.%s.resources.requests.cpu, or that of defaults, must not be above the limit" $app) }}
  {{- end }}
{{- end }}
{{- $name := printf "tessera-%s" $app }}
{{- $metadata := include "tessera.metadata" (list $ $name) | nindent 2 }}
{{- $wiring := dict "root" $ "name" $app "values" $values }}
{{- $_ := include "tessera.wire" $wiring }}
---
{{ include "tessera.deployment" $wiring }}
{{- if $values.networkPolicy.enabled }}
---
{{ include "tessera.networkPolicy" $wiring }}
{{- end }}
{{- if $values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- $metadata }}
spec:
  maxUnavailable: {{ toJson $values.podDisruptionBudget.maxUnavailable }}
  # A replica may stay unready for long, waiting for a right or a CRD. That must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ $name }}
{{- end }}
{{- if $values.autoscaling.enabled }}
---
{{ include "tessera.autoscaler" $wiring }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-metrics
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "tessera.labels" (list $ $name) | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: {{ $name }}
  ports:
    - { name: metrics, port: 8080, targetPort: metrics }
{{- with $.Values.monitoring.serviceMonitors }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "tessera.metadata" (list $ $name .labels) | nindent 2 }}
spec:
  # The alerts and the dashboard expect job="tessera-<controller>".
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ $name }}
  endpoints:
    - { port: metrics, interval: {{ .interval }} }
{{- end }}
{{- end }}
{{- end }}
{{- end }}
