- cluster_name: outbound|80||secure.default.svc.cluster.local
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 127.0.0.1
                port_value: 80
      load_balancing_weight: 1
- cluster_name: outbound|80||web.default.svc.cluster.local
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 127.0.1.1
                port_value: 8080
      load_balancing_weight: 1
