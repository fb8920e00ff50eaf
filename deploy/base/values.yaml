# docs/operations.md says how to install and run Tessera. No value here takes a credential: those come from Secrets.

# What this release holds, where each team has its own: names of controllers, and `shared` for NATS, the CRDs that
# several controllers need, the alerts and the dashboard. A controller named here is installed even if not enabled.
# Empty: `shared` and every enabled controller.
only: []

crds:
  # They are upgraded with the chart, and never deleted by it.
  install: true

imagePullSecrets: []

# For every controller. Any of these can be set again under controllers.<name>: maps are merged, lists are replaced.
defaults:
  image:
    # The image is <registry>/<controller>:<tag>. Build and push your own: see deploy/Dockerfile.
    registry: localhost/tessera
    # Empty: the controller's own version, which is in generated/needs.
    tag: ''
    # Set this per controller.
    digest: ''
    pullPolicy: IfNotPresent
  # All replicas work, and share the objects between them.
  replicas: 1
  logLevel: info
  resources:
    requests:
      cpu: 100m
      memory: 128Mi
    limits:
      # Node's heap limit follows from this, unless `env` has NODE_OPTIONS.
      memory: 1Gi
  podDisruptionBudget:
    enabled: true
    maxUnavailable: 1
  # docs/scaling.md says which target suits which controller. While this is enabled, `replicas` is ignored.
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 4
    # Each target is a mean over the replicas, and 0 turns it off. Percentages are of resources.requests.
    targetCPUUtilizationPercentage: 300
    targetMemoryUtilizationPercentage: 0
    # Keys that stay in the queue. It needs a metrics adapter that serves tessera_queue_backlog for pods.
    targetQueueBacklog: 0
    # More entries for the HorizontalPodAutoscaler's spec.metrics, such as External ones.
    extraMetrics: []
    # Its spec.behavior. Every change of replicas moves keys, so docs/scaling.md suggests a slow pace.
    behavior: {}
  networkPolicy:
    # Lets in only scrapes, and calls to the webhook.
    enabled: false
    # NetworkPolicy peers that may scrape. Empty: any.
    metricsFrom: []
    # Also lets out only DNS, apiServerPorts, the ports of the servers that these values name, and extraEgress.
    restrictEgress: false
    # Policies see the port behind the `kubernetes` Service: kubectl get endpointslices kubernetes -n default
    apiServerPorts: [443, 6443, 8443]
    extraEgress: []
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  # The image names its user, so there is no runAsUser, and OpenShift may choose one.
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  priorityClassName: ''
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Empty: replicas prefer different nodes.
  topologySpreadConstraints: []
  env: []
  volumes: []
  volumeMounts: []

# Each also takes `flags`, such as `concurrency: 8`, and `extraRules` for its ClusterRole.
controllers: {}

# The asset store, for the controllers that use it. Only environments that push assets or run the reverse proxy need it.
s3:
  # It has PUSHCACHE_AWS_ACCESS_KEY_ID and PUSHCACHE_AWS_SECRET_ACCESS_KEY. A value left empty below is read from it
  # too, as PUSHCACHE_AWS_BUCKET_NAME, PUSHCACHE_AWS_REGION, PUSHCACHE_AWS_ENDPOINT or PUSHCACHE_AWS_PORT.
  existingSecret: ''
  bucket: ''
  region: ''
  endpoint: ''
  port: ''
  # For push Jobs alone, in place of `port`: valpop speaks only plain HTTP. In the Secret: PUSHCACHE_AWS_PUSH_PORT.
  pushPort: ''

nats:
  # bundled: one server in the release's namespace. external: yours. none: handovers follow status, with no timeline.
  mode: bundled
  bundled:
    image: docker.io/library/nats:2.14-alpine
    # Passwords, under the keys `reader` and tessera-<controller> for each enabled controller. None may contain '.
    # Empty: the chart makes them.
    existingSecret: ''
    # For tessera-nats.<namespace>.svc.
    tls:
      enabled: true
      # chart, cert-manager or secret.
      source: chart
      # With cert-manager. Empty: a self-signed Issuer.
      issuerRef: {}
      # With secret: one that has tls.crt, tls.key and ca.crt.
      existingSecret: ''
    # Without it, the timeline goes with the pod. Nothing else is stored.
    persistence:
      enabled: true
      size: 1Gi
      storageClassName: ''
    # Lets in only the controllers and the peers in extraFrom.
    networkPolicy:
      enabled: false
      extraFrom: []
    resources:
      requests:
        cpu: 20m
        memory: 64Mi
      limits:
        memory: 512Mi
    podLabels: {}
    podAnnotations: {}
    # On OpenShift, set the three ids to null.
    podSecurityContext:
      runAsNonRoot: true
      runAsUser: 1000
      runAsGroup: 1000
      fsGroup: 1000
      seccompProfile:
        type: RuntimeDefault
    priorityClassName: ''
    nodeSelector: {}
    tolerations: []
    affinity: {}
  external:
    # nats://host:4222 or tls://host:4222; several are separated by commas.
    url: ''
    # What existingSecret holds under the key tessera-<controller>: the password of the user of that name, a token,
    # or a creds file. Or none.
    auth: password
    existingSecret: ''
    # A Secret with the authority of the servers' certificates.
    ca:
      name: ''
      key: ca.crt
    # A Secret with tls.crt and tls.key.
    clientCertificate: ''

monitoring:
  # These two need the Prometheus Operator's CRDs. Add the labels that your Prometheus selects them by.
  serviceMonitors:
    enabled: false
    labels: {}
    interval: 30s
  rules:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: '1'
