- cluster_name: outbound|80||shop.default.static.internal
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 127.0.0.1
                port_value: 3000
      load_balancing_weight: 1
