# A team's root namespace. Its `team` label, its `owner` annotation, the RoleBinding and the ConfigMap reach
# every namespace below it.
apiVersion: v1
kind: Namespace
metadata:
  name: payments
  labels:
    accurate.cybozu.com/type: root
    team: payments
  annotations:
    owner: payments@example.com
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: team-admins
  namespace: payments
  annotations:
    # The copies follow this object, and go when it does.
    accurate.cybozu.com/propagate: update
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin }
subjects:
  - { apiGroup: rbac.authorization.k8s.io, kind: Group, name: payments }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: defaults
  namespace: payments
  annotations:
    # Each namespace gets a copy to start from, and may edit it.
    accurate.cybozu.com/propagate: create
data:
  currency: EUR
---
apiVersion: accurate.cybozu.com/v2
kind: SubNamespace
metadata:
  name: payments-staging
  namespace: payments
---
apiVersion: accurate.cybozu.com/v2
kind: SubNamespace
metadata:
  name: payments-preview
  namespace: payments-staging
