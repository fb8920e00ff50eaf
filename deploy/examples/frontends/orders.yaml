# An app whose menu makes room for another team's items.
apiVersion: cloud.redhat.com/v1alpha1
kind: Frontend
metadata:
  name: orders
  namespace: shop
spec:
  envName: shop
  title: Orders
  deploymentRepo: https://git.example.com/shop/orders
  image: registry.example.com/shop/orders:1.0.0
  replicas: 2
  frontend:
    paths: [/apps/orders]
  feoConfigEnabled: true
  module:
    manifestLocation: /apps/orders/fed-mods.json
    modules:
      - id: orders
        module: ./RootApp
        routes:
          - pathname: /store/orders
  bundleSegments:
    - segmentId: orders
      bundleId: store
      position: 200
      navItems:
        - id: orders
          title: Orders
          expandable: true
          routes:
            - { id: open, title: Open orders, href: /store/orders/open }
            - segmentRef: { frontendName: billing, segmentId: invoices }
  searchEntries:
    - id: open
      title: Open orders
      description: Orders that have not been sent yet.
      href: /store/orders/open
