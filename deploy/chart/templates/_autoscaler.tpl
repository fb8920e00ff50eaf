{{/* Takes a controller's wiring. */}}
{{- define "tessera.autoscaler" -}}
{{- $name := printf "tessera-%s" .name }}
{{- $scaling := .values.autoscaling }}
{{- if gt (int $scaling.minReplicas) (int $scaling.maxReplicas) }}
  {{- fail (printf "controllers.%s.autoscaling.minReplicas must not be above maxReplicas" .name) }}
{{- end }}
{{- $metrics := list }}
{{- range $resource, $percent := dict "cpu" $scaling.targetCPUUtilizationPercentage "memory" $scaling.targetMemoryUtilizationPercentage }}
  {{- if $percent }}
    {{- if not (or (dig "requests" $resource "" $.values.resources) (dig "limits" $resource "" $.values.resources)) }}
      {{- fail (printf "controllers.%s.resources.requests.%s is required for autoscaling" $.name $resource) }}
    {{- end }}
    {{- $target := dict "type" "Utilization" "averageUtilization" (int $percent) }}
    {{- $metrics = append $metrics (dict "type" "Resource" "resource" (dict "name" $resource "target" $target)) }}
  {{- end }}
{{- end }}
{{- with $scaling.targetQueueBacklog }}
  {{- $target := dict "type" "AverageValue" "averageValue" (int . | toString) }}
  {{- $metrics = append $metrics (dict "type" "Pods" "pods" (dict "metric" (dict "name" "tessera_queue_backlog") "target" $target)) }}
{{- end }}
{{- $metrics = concat $metrics ($scaling.extraMetrics | default list) }}
{{- /* Given none, the API server would choose 80% of CPU. */}}
{{- if not $metrics }}
  {{- fail (printf "controllers.%s.autoscaling needs a target above 0, or extraMetrics" .name) }}
{{- end -}}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "tessera.metadata" (list .root $name) | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }} }
  minReplicas: {{ int $scaling.minReplicas }}
  maxReplicas: {{ int $scaling.maxReplicas }}
  metrics: {{- toYaml $metrics | nindent 4 }}
  {{- with $scaling.behavior }}
  behavior: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
