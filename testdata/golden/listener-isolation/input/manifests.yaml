# A host gets its own rules and then wider hosts' rules, but never those of another listener.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: any, port: 80, protocol: HTTP}
    - {name: apps, port: 80, protocol: HTTP, hostname: "*.apps.test"}
    - {name: unused, port: 80, protocol: HTTP, hostname: unused.apps.test}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: fallback}
spec:
  parentRefs: [{name: edge, sectionName: any}]
  rules:
    - matches: [{path: {value: /fallback}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: partly-shadowed}
spec:
  parentRefs: [{name: edge, sectionName: any}]
  hostnames: [shop.test, cart.apps.test]
  rules:
    - matches: [{path: {value: /shadowed}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: all-apps}
spec:
  parentRefs: [{name: edge, sectionName: apps}]
  hostnames: ["*.test"]
  rules:
    - matches: [{path: {value: /longer/prefix}}]
      backendRefs: [{name: web, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: cart}
spec:
  parentRefs: [{name: edge, sectionName: apps}]
  hostnames: [cart.apps.test, elsewhere.example]
  rules:
    - matches: [{path: {value: /cart}}]
      backendRefs: [{name: web, port: 80}]
