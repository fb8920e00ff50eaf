# The local cluster runs a simulated SSO server on loopback, and fills in its address and certificate.
apiVersion: v1
kind: ConfigMap
metadata:
  name: sso-ca
  namespace: default
data:
  ca.crt: ${SSO_CA}
---
apiVersion: cloud.redhat.com/v1alpha1
kind: FrontendEnvironment
metadata:
  name: sso-check
spec:
  sso: ${SSO_URL}
  wellKnown:
    caBundleFrom: { namespace: default, name: sso-ca, key: ca.crt }
    interval: 30s
