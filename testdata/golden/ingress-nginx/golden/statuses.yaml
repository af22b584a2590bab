- object: Ingress/default/hello
  status:
    conditions:
      - type: LoadBalancerReady
        status: "True"
      - type: NetworkConfigured
        status: "True"
      - type: Ready
        status: "True"
- object: Ingress/default/admin
  status:
    loadBalancer: {}
- object: Ingress/default/shop
  status:
    loadBalancer: {}
- object: Ingress/default/shop-next
  status:
    loadBalancer: {}
