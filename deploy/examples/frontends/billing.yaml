# An app that lends items to the menu of `orders`, and shows them only to those with a permission.
apiVersion: cloud.redhat.com/v1alpha1
kind: Frontend
metadata:
  name: billing
  namespace: shop
spec:
  envName: shop
  title: Billing
  deploymentRepo: https://git.example.com/shop/billing
  image: registry.example.com/shop/billing:1.0.0
  frontend:
    paths: [/apps/billing]
  feoConfigEnabled: true
  module:
    manifestLocation: /apps/billing/fed-mods.json
    modules:
      - id: billing
        module: ./RootApp
        routes:
          - pathname: /store/invoices
          - pathname: /settings/payments
  navigationSegments:
    - segmentId: invoices
      navItems:
        - id: invoices
          title: Invoices
          href: /store/invoices
          permissions: &accountants
            - method: hasPermissions
              args: [['billing:invoices:read']]
  bundleSegments:
    - segmentId: payments
      bundleId: settings
      position: 100
      navItems:
        - { id: payments, title: Payment methods, href: /settings/payments }
  searchEntries:
    - id: invoices
      title: Invoices
      description: Find, send and refund invoices.
      href: /store/invoices
      permissions: *accountants
  serviceTiles:
    - id: invoices
      section: sell
      group: money
      title: Invoices
      description: Find, send and refund invoices.
      href: /store/invoices
      icon: ReceiptIcon
      permissions: *accountants
