# What the platform team sets up once. Every host and image here is made up.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: Secret
metadata:
  name: akamai
  namespace: shop
stringData:
  host: purge.example.com
  access_token: placeholder
  client_token: placeholder
  client_secret: placeholder
---
apiVersion: cloud.redhat.com/v1alpha1
kind: FrontendEnvironment
metadata:
  name: shop
spec:
  hostname: shop.example.com
  sso: https://sso.example.com/auth/
  allowedNamespaces: [shop]
  podSecurity: restricted
  monitoring:
    mode: local
    disabled: false
  httpHeaders:
    Content-Security-Policy: default-src 'self'

  # The menus, and the places for tiles, that the apps fill.
  bundles:
    - id: store
      title: Store
      description: Products, orders and money
    - id: settings
      title: Settings
  serviceCategories:
    - id: sell
      title: Sell
      groups:
        - { id: products, title: Products }
        - { id: money, title: Money }

  # Each new image is pushed to S3, and purged from the CDN once its pods serve.
  enablePushCache: true
  valpopImage: registry.example.com/platform/valpop:1.0.0
  enableAkamaiCacheBust: true
  akamaiCacheBustImage: registry.example.com/platform/akamai-purge:1.0.0
  akamaiCacheBustURLs: [shop.example.com]
