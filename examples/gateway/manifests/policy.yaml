apiVersion: example.com/v1
kind: RateLimitPolicy
metadata:
  name: shop
spec:
  targetRefs:
  - group: gateway.networking.k8s.io
    kind: HTTPRoute
    name: shop
  requests: 3
  per: 1h
