- name: inbound/capture
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 15006
  filter_chains:
    - filter_chain_match:
        destination_port: 15001
      name: any/15001
    - filter_chain_match:
        destination_port: 15006
      name: any/15006
    - filter_chain_match:
        destination_port: 8080
      filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: http
            rds:
              config_source:
                ads: {}
                resource_api_version: V3
              route_config_name: inbound/8080
            http_filters:
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: envoy.filters.http.fault
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                disabled: true
              - name: envoy.filters.http.router
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                  suppress_envoy_headers: true
            common_http_protocol_options:
              idle_timeout: 3600s
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            stream_idle_timeout: 0s
            use_remote_address: false
            upgrade_configs:
              - upgrade_type: websocket
            normalize_path: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: any/8080
    - filter_chain_match:
        destination_port: 9000
        transport_protocol: raw_buffer
        application_protocols:
          - http/1.0
          - http/1.1
          - h2c
      filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: http
            rds:
              config_source:
                ads: {}
                resource_api_version: V3
              route_config_name: inbound/9000
            http_filters:
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: envoy.filters.http.fault
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                disabled: true
              - name: envoy.filters.http.router
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                  suppress_envoy_headers: true
            common_http_protocol_options:
              idle_timeout: 3600s
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            stream_idle_timeout: 0s
            use_remote_address: false
            upgrade_configs:
              - upgrade_type: websocket
            normalize_path: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: http/9000
    - filter_chain_match:
        destination_port: 9000
        transport_protocol: raw_buffer
      filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: tcp
            cluster: inbound|9000||
            idle_timeout: 3600s
      name: tcp/9000
    - filter_chain_match:
        destination_port: 9000
      filters:
        - name: envoy.filters.network.tcp_proxy
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
            stat_prefix: tcp
            cluster: inbound|9000||
            idle_timeout: 3600s
      name: any/9000
  default_filter_chain:
    filters:
      - name: envoy.filters.network.tcp_proxy
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          stat_prefix: tcp
          cluster: InboundPassthroughCluster
          idle_timeout: 3600s
    name: passthrough
  listener_filters:
    - name: envoy.filters.listener.original_dst
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.original_dst.v3.OriginalDst
    - name: envoy.filters.listener.tls_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector
    - name: envoy.filters.listener.http_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  listener_filters_timeout: 1s
  continue_on_listener_filters_timeout: true
- name: outbound/3306/10.96.0.2
  address:
    socket_address:
      address: 10.96.0.2
      port_value: 3306
  default_filter_chain:
    filters:
      - name: envoy.filters.network.tcp_proxy
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          stat_prefix: tcp
          cluster: outbound|3306||db.default.svc.cluster.local
          idle_timeout: 3600s
    name: any
  bind_to_port: false
- name: outbound/9080
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 9080
  filter_chains:
    - filter_chain_match:
        transport_protocol: raw_buffer
        application_protocols:
          - http/1.0
          - http/1.1
          - h2c
      filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: http
            rds:
              config_source:
                ads: {}
                resource_api_version: V3
              route_config_name: outbound/9080
            http_filters:
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: envoy.filters.http.fault
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                disabled: true
              - name: envoy.filters.http.router
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                  suppress_envoy_headers: true
            common_http_protocol_options:
              idle_timeout: 3600s
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            stream_idle_timeout: 0s
            use_remote_address: false
            upgrade_configs:
              - upgrade_type: websocket
            normalize_path: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: http
  default_filter_chain:
    filters:
      - name: envoy.filters.network.tcp_proxy
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          stat_prefix: tcp
          cluster: PassthroughCluster
          idle_timeout: 3600s
    name: passthrough
  listener_filters:
    - name: envoy.filters.listener.tls_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector
    - name: envoy.filters.listener.http_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.http_inspector.v3.HttpInspector
  listener_filters_timeout: 0s
  continue_on_listener_filters_timeout: true
  bind_to_port: false
- name: outbound/capture
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 15001
  filter_chains:
    - filter_chain_match:
        destination_port: 15001
      name: any/15001
    - filter_chain_match:
        destination_port: 15006
      name: any/15006
  use_original_dst: true
  default_filter_chain:
    filters:
      - name: envoy.filters.network.tcp_proxy
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.filters.network.tcp_proxy.v3.TcpProxy
          stat_prefix: tcp
          cluster: PassthroughCluster
          idle_timeout: 3600s
    name: passthrough
