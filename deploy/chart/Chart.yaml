apiVersion: v2
name: tessera
description: Kubernetes controllers for teams that run many web frontends on shared clusters
type: application
version: 0.1.0
appVersion: 0.1.0
