# Three common slips, for xdskit check -f examples/mistakes
apiVersion: v1
kind: Service
metadata: {name: reviews}
spec:
  ports: [{name: http, port: 9080}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: reviews}
spec:
  hosts: [reviews]
  http:
  - match: [{uri: {prefix: /api}}]
    timeuot: 5s
    route: [{destination: {host: reviews}}]
  - match: [{uri: {prefix: /api/v2}}]
    route: [{destination: {host: reviews}}]
  - route: [{destination: {host: reviews, subset: v1}}]
