redirect: {kind: sidecar, namespace: default, inbound: "8080/http,9000"}
no-capture: {kind: sidecar, namespace: shop, capture: none}
grpc: {kind: grpc, namespace: default}
