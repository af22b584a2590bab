# Each HTTPS listener has its own chain, and answers 421 for another's hosts.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: shop, port: 443, hostname: shop.apps.test, protocol: HTTPS, tls: {certificateRefs: [{name: shop-cert}]}}
    - {name: apps, port: 443, hostname: "*.apps.test", protocol: HTTPS, tls: {certificateRefs: [{name: apps-cert}]}}
    - {name: broken, port: 443, hostname: broken.test, protocol: HTTPS, tls: {certificateRefs: [{name: missing}]}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge}]
  rules:
    - backendRefs: [{name: web, port: 80}]
