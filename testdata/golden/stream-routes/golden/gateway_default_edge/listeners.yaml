- name: tcp/443
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 443
  filter_chains:
    - filter_chain_match:
        server_names:
          - '*.dns.test'
      filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: tcp
            cluster: outbound|853|~6783b1e804c4ad04|dns.default.svc.cluster.local
            idle_timeout: 3600s
      name: tcp/443/*.dns.test
    - filter_chain_match:
        server_names:
          - private.dns.test
      filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: tcp
            cluster: xdskit|unresolved-backend
            idle_timeout: 3600s
      name: tcp/443/private.dns.test
    - name: tcp/443/*
  listener_filters:
    - name: envoy.filters.listener.tls_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector
- name: tcp/53
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 53
  filter_chains:
    - filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: tcp
            cluster: outbound|53||dns.default.svc.cluster.local
            idle_timeout: 3600s
      name: tcp/53/*
- name: udp/53
  address:
    socket_address:
      protocol: UDP
      address: 0.0.0.0
      port_value: 53
  listener_filters:
    - name: envoy.filters.udp_listener.udp_proxy
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.UdpProxyConfig
        stat_prefix: udp
        matcher:
          matcher_list:
            matchers:
              - predicate:
                  single_predicate:
                    input:
                      name: source_port
                      typed_config:
                        '@type': type.googleapis.com/envoy.extensions.matching.common_inputs.network.v3.SourcePortInput
                    custom_match:
                      name: share
                      typed_config:
                        '@type': type.googleapis.com/envoy.extensions.matching.input_matchers.runtime_fraction.v3.RuntimeFraction
                        runtime_fraction:
                          default_value:
                            numerator: 750000
                            denominator: MILLION
                on_match:
                  action:
                    name: route
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.Route
                      cluster: outbound|53|~udp|dns.default.svc.cluster.local
          on_no_match:
            action:
              name: route
              typed_config:
                '@type': type.googleapis.com/envoy.extensions.filters.udp.udp_proxy.v3.Route
                cluster: xdskit|unresolved-backend
