- object: Ingress/default/hello
  group: networking.internal.knative.dev
  status:
    conditions:
      - type: LoadBalancerReady
        status: "True"
      - type: NetworkConfigured
        status: "True"
      - type: Ready
        status: "True"
- object: Ingress/default/admin
  group: networking.k8s.io
  status:
    loadBalancer: {}
- object: Ingress/default/shop
  group: networking.k8s.io
  status:
    loadBalancer: {}
- object: Ingress/default/shop-next
  group: networking.k8s.io
  status:
    loadBalancer: {}
