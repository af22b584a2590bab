apiVersion: example.com/v1
kind: StaticBackend
metadata:
  name: shop
spec:
  addresses:
  - 127.0.0.1:3000
