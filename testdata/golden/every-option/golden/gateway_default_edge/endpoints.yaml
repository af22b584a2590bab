- cluster_name: outbound|80||resolved.default.svc.corp.test
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 127.0.0.1
                port_value: 3000
      load_balancing_weight: 1
- cluster_name: outbound|80||web.default.svc.corp.test
  endpoints:
    - locality: {}
      lb_endpoints:
        - endpoint:
            address:
              socket_address:
                address: 10.96.0.1
                port_value: 80
        - endpoint:
            address:
              socket_address:
                address: fd00::1
                port_value: 80
      load_balancing_weight: 2
