apiVersion: networking.istio.io/v1
kind: Gateway
metadata: {name: edge}
spec:
  servers:
  - {port: {number: 80, name: http, protocol: HTTP}, hosts: ["*"]}
  - {port: {number: 80, name: tcp, protocol: TCP}, hosts: ["*"]}
  - {port: {number: 443, name: shop, protocol: HTTPS}, hosts: [shop.apps.test], tls: {mode: SIMPLE, credentialName: shop-cert}}
  - {port: {number: 443, name: again, protocol: HTTPS}, hosts: [shop.apps.test], tls: {mode: SIMPLE, credentialName: apps-cert}}
  - {port: {number: 443, name: no-ca, protocol: HTTPS}, hosts: [admin.apps.test], tls: {mode: MUTUAL, credentialName: apps-cert}}
  - {port: {number: 443, name: typo, protocol: HTTPS}, hosts: [pay.apps.test], tls: {mode: SIMPLE, credentialName: apps-cert, minProtocolVersoin: TLSV1_3}}
  - {port: {number: 0, name: none, protocol: HTTP}, hosts: ["*"]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{name: http, port: 8080}]}
---
apiVersion: networking.istio.io/v1
kind: DestinationRule
metadata: {name: web}
spec:
  host: web
  trafficPolicy:
    loadBalancer: {consistentHash: {httpHeaderName: x-user, maglev: {tableSize: 100}}}
    connectionPool: {tcp: {connectTimeout: soon}}
  subsets:
  - {name: v1, labels: {version: 1}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: web}
spec:
  hosts: [web.test, "not a host"]
  gateways: [edge, missing]
  http:
  - match: [{uri: {regex: "("}}, {uri: {prefix: /missing-subset}}]
    route:
    - {destination: {host: web, subset: v1}, weight: 10}
    - {destination: {host: web}, weight: 90}
    retries: {attempts: 0}
  - match: [{uri: {prefix: /missing-host}}]
    route: [{destination: {host: nowhere.test}}]
  - match: [{uri: {prefix: /cycle}}]
    delegate: {name: ping}
  - match: [{uri: {prefix: /missing-delegate}}]
    delegate: {name: nobody}
  - match: [{uri: {prefix: /unknown-field}}]
    route: [{destination: {host: web}}]
    corsPolcy: {}
  - mach: [{uri: {prefix: /lost}}]
    directResponse: {status: 200}
  - match: [{uri: {prefix: /bad-rewrite}}]
    rewrite: {uriRegexRewrite: {match: "/(a)", rewrite: '/\2'}}
    route: [{destination: {host: web}}]
  - match: [{uri: {prefix: /text}}]
    directResponse: {status: 200}
    headers: {response: {set: {x-client: "%DOWNSTREAM_REMOTE_ADDRESS%"}}}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: ping}
spec:
  http:
  - match: [{uri: {prefix: /cycle/sound}}, {uri: {prefix: /outside}}]
    directResponse: {status: 204}
  - delegate: {name: pong}
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: pong}
spec:
  http: [{delegate: {name: ping}}]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: mistyped-gateways}
spec:
  hosts: [web]
  gateway: [edge]
  http: [{directResponse: {status: 403}}]
---
apiVersion: networking.istio.io/v1alpha3
kind: EnvoyFilter
metadata: {name: lua}
---
apiVersion: security.istio.io/v1
kind: AuthorizationPolicy
metadata: {name: deny-all}
---
apiVersion: security.istio.io/v1
kind: PeerAuthentication
metadata: {name: strict}
---
apiVersion: security.istio.io/v1
kind: RequestAuthentication
metadata: {name: jwt}
