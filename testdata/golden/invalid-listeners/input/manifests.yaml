# Listeners that conflict or are invalid do not serve, and cost the others nothing.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: sound, port: 80, protocol: HTTP}
    - {name: twin-a, port: 81, protocol: HTTP, hostname: shop.test}
    - {name: twin-b, port: 81, protocol: HTTP, hostname: shop.test}
    - {name: plain, port: 82, protocol: HTTP}
    - {name: secure, port: 82, protocol: HTTPS, tls: {certificateRefs: [{name: shop-cert}]}}
    - {name: unknown-protocol, port: 83, protocol: example.com/quic}
    - {name: bad-hostname, port: 84, protocol: HTTP, hostname: "shop.*.test"}
    - {name: malformed-secret, port: 85, protocol: HTTPS, tls: {certificateRefs: [{name: malformed}]}}
    - {name: wrong-kind, port: 86, protocol: HTTPS, tls: {certificateRefs: [{kind: ConfigMap, name: shop-cert}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: none-valid}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: only, port: 70000, protocol: HTTP}
---
apiVersion: v1
kind: Secret
metadata: {name: malformed}
type: kubernetes.io/tls
stringData: {tls.crt: not a certificate, tls.key: not a key}
