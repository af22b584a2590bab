# The quickstart with a new first rule and a longer timeout, to show xdskit diff.
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
spec:
  parentRefs:
  - name: edge
  hostnames:
  - shop.example.com
  rules:
  - matches:
    - path:
        type: Exact
        value: /docs
    filters:
    - type: RequestRedirect
      requestRedirect:
        hostname: docs.example.com
  - matches:
    - path:
        type: PathPrefix
        value: /api
    timeouts:
      request: 30s
    backendRefs:
    - name: shop
      port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: shop
spec:
  ports:
  - name: http
    port: 80
    targetPort: 3000
---
# A cluster would write this for you. Here it points at a server on this machine.
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata:
  name: shop-1
  labels:
    kubernetes.io/service-name: shop
addressType: IPv4
ports:
- name: http
  port: 3000
endpoints:
- addresses:
  - 127.0.0.1
