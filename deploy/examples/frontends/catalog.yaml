# An app with a route, a menu item, a search entry and a tile.
apiVersion: cloud.redhat.com/v1alpha1
kind: Frontend
metadata:
  name: catalog
  namespace: shop
spec:
  envName: shop
  title: Catalog
  deploymentRepo: https://git.example.com/shop/catalog
  image: registry.example.com/shop/catalog:1.0.0
  frontend:
    paths: [/apps/catalog]
  feoConfigEnabled: true
  module:
    manifestLocation: /apps/catalog/fed-mods.json
    modules:
      - id: catalog
        module: ./RootApp
        routes:
          - pathname: /store/products
  bundleSegments:
    - segmentId: catalog
      bundleId: store
      position: 100
      navItems:
        - { id: products, title: Products, href: /store/products }
  searchEntries:
    - id: products
      title: Products
      description: Add products and set their prices.
      href: /store/products
      alt_title: [stock, prices]
  serviceTiles:
    - id: products
      section: sell
      group: products
      title: Products
      description: Add products and set their prices.
      href: /store/products
      icon: BoxIcon
