# What shapes traffic and is not carried out is reported, and fails closed if it may be a guard.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  tls:
    frontend:
      default: {validation: {caCertificateRefs: [{group: "", kind: ConfigMap, name: ca}]}}
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: mutual, port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: shop-cert}]}}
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
  parentRefs: [{name: edge, sectionName: http}]
  rules:
    - matches: [{path: {value: /extension}}]
      filters:
        - type: ExtensionRef
          extensionRef: {group: example.com, kind: Login, name: staff}
      backendRefs: [{name: web, port: 80}]
    - retry: {attempts: 3, backoff: 1s}
      backendRefs: [{name: web, port: 80}]
---
apiVersion: example.com/v1
kind: RateLimitPolicy
metadata: {name: limit}
spec:
  targetRefs: [{group: gateway.networking.k8s.io, kind: Gateway, name: edge}]
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata: {name: patch}
---
# Unrelated to traffic, so it is skipped in silence.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
