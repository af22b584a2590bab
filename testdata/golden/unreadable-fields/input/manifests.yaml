# A mistyped field never widens a rule, a match, a route, a listener or a grant.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: http, port: 80, protocol: HTTP}
    - {name: typo, port: 81, protocol: HTTP, hostnme: admin.test}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: other}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1beta1
kind: ReferenceGrant
metadata: {name: typo, namespace: other}
spec:
  from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: default}]
  to: [{group: "", kind: Service, nmae: api}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: edge, sectionName: http}]
  rules:
    - matches: [{path: {value: /rule}}]
      filtres: []
      backendRefs: [{name: web, port: 80}]
    - matches:
        - {path: {value: /match}, header: [{name: X-Admin, value: "1"}]}
        - {path: {value: /sound}}
      backendRefs: [{name: web, port: 80}]
    - match: [{path: {value: /lost}}]
      backendRefs: [{name: web, port: 80}]
    - matches: [{path: {value: /grant}}]
      backendRefs: [{name: web, namespace: other, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: typo}
spec:
  parentRefs: [{name: edge}]
  hostname: [admin.test]
  rules:
    - backendRefs: [{name: web, port: 80}]
