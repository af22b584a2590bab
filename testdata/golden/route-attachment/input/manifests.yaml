# A route attaches only where section, port, namespace, kind and hostname all allow it.
apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  gatewayClassName: xdskit
  listeners:
    - {name: same, port: 80, protocol: HTTP, hostname: same.test}
    - {name: all, port: 80, protocol: HTTP, hostname: all.test, allowedRoutes: {namespaces: {from: All}}}
    - name: selected
      port: 80
      protocol: HTTP
      hostname: selected.test
      allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: public}}}}
    - {name: other-kind, port: 81, protocol: HTTP, allowedRoutes: {kinds: [{kind: TCPRoute}]}}
---
apiVersion: v1
kind: Namespace
metadata: {name: public, labels: {tier: public}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: local}
spec:
  parentRefs: [{name: edge, port: 80}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: labelled, namespace: public}
spec:
  parentRefs: [{name: edge, namespace: default}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: unlabelled, namespace: private}
spec:
  parentRefs:
    - {name: edge, namespace: default, sectionName: all}
    - {name: edge, namespace: default, sectionName: selected}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: refused}
spec:
  parentRefs:
    - {name: edge, sectionName: same}
    - {name: edge, sectionName: other-kind}
    - {name: edge, sectionName: missing}
    - {name: edge, sectionName: all, port: 81}
    - {name: missing}
  hostnames: [elsewhere.test]
