# Every namespace labelled tier=team gets a LimitRange. Take the label off a namespace, or delete the policy, and the
# LimitRange is pruned, unless it was there before the policy.
apiVersion: v1
kind: Namespace
metadata:
  name: team-payments
  labels:
    tier: team
---
apiVersion: policy.open-cluster-management.io/v1
kind: ConfigurationPolicy
metadata:
  name: team-defaults
  namespace: tessera-system
spec:
  remediationAction: enforce
  pruneObjectBehavior: DeleteIfCreated
  severity: low
  namespaceSelector:
    matchLabels:
      tier: team
  object-templates:
    - complianceType: musthave
      objectDefinition:
        apiVersion: v1
        kind: LimitRange
        metadata:
          name: defaults
          labels:
            team: '{{ trimPrefix "team-" .ObjectNamespace }}'
        spec:
          limits:
            - type: Container
              defaultRequest:
                cpu: 100m
                memory: 128Mi
