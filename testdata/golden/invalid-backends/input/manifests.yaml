# A rule whose backend cannot be used is accepted, keeps its match and answers 500.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: http, port: 80, protocol: HTTP}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: secure}
spec: {ports: [{port: 443, appProtocol: kubernetes.io/wss}]}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.test}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: no-service}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /no-service}}]
      backendRefs: [{name: missing, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: no-port}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /no-port}}]
      backendRefs: [{name: web, port: 81}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: foreign-kind}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /foreign-kind}}]
      backendRefs: [{group: example.com, kind: Bucket, name: web}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: needs-tls}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /needs-tls}}]
      backendRefs: [{name: secure, port: 443}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: external-name}
spec:
  parentRefs: [{name: edge}]
  rules:
    - matches: [{path: {value: /external-name}}]
      backendRefs: [{name: alias, port: 80}]
