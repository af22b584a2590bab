- host: db.default.svc.cluster.local
  addresses:
    - 10.96.0.2
  registry: Kubernetes
  shortName: db
  namespace: default
- host: reviews.default.svc.cluster.local
  addresses:
    - 10.96.0.1
  registry: Kubernetes
  shortName: reviews
  namespace: default
