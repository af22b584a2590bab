- cluster_name: outbound|80||draining.default.svc.cluster.local
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: fd00::2
                port_value: 8080
      load_balancing_weight: 1
- cluster_name: outbound|80||web.default.svc.cluster.local
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 10.0.0.2
                port_value: 8080
      load_balancing_weight: 1
    - locality:
        zone: east
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 10.0.0.1
                port_value: 8080
      load_balancing_weight: 1
