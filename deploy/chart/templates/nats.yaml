{{- if and (eq .Values.nats.mode "bundled") .Values.nats.external.url }}
  {{- fail "nats.external.url would be ignored: empty it, or set nats.mode to external" }}
{{- end }}
{{- if and (eq .Values.nats.mode "bundled") (include "tessera.holdsShared" .) }}
{{- $name := "tessera-nats" }}
{{- $values := .Values.nats.bundled }}
{{- $metadata := include "tessera.metadata" (list $ $name) | nindent 2 }}
{{- $users := include "tessera.natsUsers" . | fromJson | keys | sortAlpha }}
{{- $config := include "tessera.natsConfig" . }}
{{- $passwords := include "tessera.natsPasswords" . }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace $passwords).data | default dict }}
{{- $certificate := dict "root" $ "service" $name "values" $values.tls "key" "nats.bundled.tls" }}
{{- if $values.tls.enabled }}
{{- include "tessera.certificate" $certificate }}
{{- end }}
{{- if not $values.existingSecret }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "tessera.metadata" (list $ $passwords) | nindent 2 }}
data:
  {{- range $users }}
  {{ . }}: {{ get $stored . | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- else if $stored }}
  {{- range $users }}
    {{- if not (get $stored . | b64dec | regexMatch "^[^']+$") }}
      {{- fail (printf "nats.bundled.existingSecret: %s must have a password under the key %s, with no ' in it" $passwords .) }}
    {{- end }}
  {{- end }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- $metadata }}
data:
  nats.conf: | {{- $config | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- $metadata }}
spec:
  selector:
    app.kubernetes.io/name: {{ $name }}
  ports:
    - { name: nats, port: 4222, targetPort: nats, appProtocol: tcp }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- $metadata }}
spec:
  replicas: 1
  serviceName: {{ $name }}
  selector:
    matchLabels:
      app.kubernetes.io/name: {{ $name }}
  template:
    metadata:
      labels: {{- include "tessera.labels" (list $ $name $values.podLabels) | nindent 8 }}
      annotations: {{- merge (dict "tessera.dev/config" (sha256sum $config)) $values.podAnnotations | toYaml | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      {{- include "tessera.podSettings" (list $ $values) | nindent 6 }}
      containers:
        - name: nats
          image: {{ quote $values.image }}
          args: [--config=/etc/nats/config/nats.conf]
          # NATS parses a variable's value as configuration. Between single quotes it is text.
          env:
            {{- range $users }}
            {{- $variable := include "tessera.natsVariable" . }}
            - name: {{ $variable }}
              valueFrom:
                secretKeyRef: { name: {{ quote $passwords }}, key: {{ . }} }
            - name: QUOTED_{{ $variable }}
              value: "'$({{ $variable }})'"
            {{- end }}
          ports:
            - { name: nats, containerPort: 4222 }
            - { name: monitor, containerPort: 8222 }
          startupProbe:
            httpGet: { path: /healthz, port: monitor }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: '/healthz?js-enabled-only=true', port: monitor }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: '/healthz?js-enabled-only=true', port: monitor }
            timeoutSeconds: 5
          resources: {{- toYaml $values.resources | nindent 12 }}
          securityContext: {{- include "tessera.containerSecurity" . | nindent 12 }}
          volumeMounts:
            - { name: data, mountPath: /var/lib/nats }
            - { name: config, mountPath: /etc/nats/config, readOnly: true }
            {{- if $values.tls.enabled }}
            - { name: tls, mountPath: /etc/nats/tls, readOnly: true }
            {{- end }}
      volumes:
        - name: config
          configMap: { name: {{ $name }} }
        {{- if $values.tls.enabled }}
        - name: tls
          secret: { secretName: {{ include "tessera.certificateSecret" $certificate | quote }} }
        {{- end }}
        {{- if not $values.persistence.enabled }}
        - name: data
          emptyDir: {}
        {{- end }}
  {{- if $values.persistence.enabled }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $values.persistence.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests:
            storage: {{ quote $values.persistence.size }}
  {{- end }}
{{- if $values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- $metadata }}
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: {{ $name }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ protocol: TCP, port: 4222 }]
      from:
        # A team's release may be in another namespace.
        - namespaceSelector: {}
          podSelector:
            matchLabels:
              app.kubernetes.io/part-of: tessera
        {{- with $values.networkPolicy.extraFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
{{- end }}
