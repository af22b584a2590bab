- name: tcp/8080
  address:
    socket_address:
      address: 127.0.0.1
      port_value: 8080
  filter_chains:
    - filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: http
            rds:
              config_source:
                ads: {}
                resource_api_version: V3
              route_config_name: http/8080
            http_filters:
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: xdskit.authorization
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: envoy.filters.http.local_ratelimit
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                  stat_prefix: rate_limit
              - name: envoy.filters.http.stateful_session
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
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
            stream_idle_timeout: 300s
            use_remote_address: true
            upgrade_configs:
              - upgrade_type: websocket
            normalize_path: true
            merge_slashes: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: http/8080
