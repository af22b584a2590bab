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
  namespace: shop
spec:
  gatewayClassName: xdskit
  listeners:
  - name: https
    port: 443
    protocol: HTTPS
    hostname: shop.example.com
    tls:
      certificateRefs:
      - name: shop-tls
