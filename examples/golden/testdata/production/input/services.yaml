apiVersion: v1
kind: Service
metadata:
  name: web
  namespace: shop
spec:
  ports:
  - port: 80
---
apiVersion: v1
kind: Service
metadata:
  name: web-canary
  namespace: shop
spec:
  ports:
  - port: 80
