apiVersion: gateway.networking.k8s.io/v1
kind: GatewayClass
metadata:
  name: xdskit
spec:
  controllerName: xdskit.dev/controller
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata:
  name: edge
spec:
  gatewayClassName: xdskit
  listeners:
  - name: http
    port: 8080
    protocol: HTTP
