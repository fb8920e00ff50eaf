# A canary release of one service. The entries go to the local Consul; no instance of the service is registered.
apiVersion: v1
kind: Namespace
metadata:
  name: mesh
---
apiVersion: consul.hashicorp.com/v1alpha1
kind: ServiceDefaults
metadata:
  name: checkout
  namespace: mesh
spec:
  protocol: http
---
apiVersion: consul.hashicorp.com/v1alpha1
kind: ServiceResolver
metadata:
  name: checkout
  namespace: mesh
spec:
  defaultSubset: stable
  subsets:
    stable:
      filter: Service.Meta.track == stable
    canary:
      filter: Service.Meta.track == canary
---
apiVersion: consul.hashicorp.com/v1alpha1
kind: ServiceSplitter
metadata:
  name: checkout
  namespace: mesh
spec:
  splits:
    - weight: 100
      serviceSubset: stable
    - weight: 0
      serviceSubset: canary
---
apiVersion: consul.hashicorp.com/v1alpha1
kind: ServiceRouter
metadata:
  name: checkout
  namespace: mesh
spec:
  routes:
    - match:
        http:
          header:
            - name: x-canary
              present: true
      destination:
        serviceSubset: canary
        requestTimeout: 180s
