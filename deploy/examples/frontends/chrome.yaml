# The shell: browsers load it first, and it loads the other apps from the generated documents.
apiVersion: cloud.redhat.com/v1alpha1
kind: Frontend
metadata:
  name: chrome
  namespace: shop
spec:
  envName: shop
  title: Shell
  deploymentRepo: https://git.example.com/shop/chrome
  image: registry.example.com/shop/chrome:1.0.0
  frontend:
    paths: [/]
  module:
    manifestLocation: /apps/chrome/fed-mods.json
  akamaiCacheBustPaths:
    - /apps/chrome/index.html
    - /apps/chrome/fed-mods.json
