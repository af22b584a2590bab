- name: tcp/443
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 443
  filter_chains:
    - filter_chain_match:
        server_names:
          - shop.example.com
      filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: https
            rds:
              config_source:
                ads: {}
                resource_api_version: V3
              route_config_name: https/443/*
            http_filters:
              - name: xdskit.error_pages
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit.response_rewrites
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: xdskit.body
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit/limits
                config_discovery:
                  config_source:
                    ads: {}
                    resource_api_version: V3
                  type_urls:
                    - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                disabled: true
              - name: envoy.filters.http.rbac
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                disabled: true
              - name: xdskit.basic_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: xdskit.external_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.stateful_session
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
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
              idle_timeout: 75s
              headers_with_underscores_action: DROP_HEADER
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            max_request_headers_kb: 32
            stream_idle_timeout: 60s
            request_headers_timeout: 60s
            use_remote_address: true
            skip_xff_append: true
            preserve_external_request_id: true
            upgrade_configs:
              - upgrade_type: websocket
                filters:
                  - name: xdskit.error_pages
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                    disabled: true
                  - name: xdskit.response_rewrites
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.cors
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                    disabled: true
                  - name: xdskit/limits
                    config_discovery:
                      config_source:
                        ads: {}
                        resource_api_version: V3
                      type_urls:
                        - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                    disabled: true
                  - name: envoy.filters.http.rbac
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                    disabled: true
                  - name: xdskit.basic_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: xdskit.external_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.stateful_session
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
                    disabled: true
                  - name: envoy.filters.http.fault
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                    disabled: true
                  - name: envoy.filters.http.router
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                      suppress_envoy_headers: true
              - upgrade_type: spdy/3.1
            normalize_path: true
            merge_slashes: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      transport_socket:
        name: envoy.transport_sockets.tls
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
          common_tls_context:
            tls_params:
              tls_minimum_protocol_version: TLSv1_2
              tls_maximum_protocol_version: TLSv1_3
            tls_certificate_sds_secret_configs:
              - name: default/shop
                sds_config:
                  ads: {}
                  resource_api_version: V3
            alpn_protocols:
              - h2
              - http/1.1
      name: https/443/shop.example.com
  listener_filters:
    - name: envoy.filters.listener.tls_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector
- name: tcp/80
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 80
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
              route_config_name: http/80
            http_filters:
              - name: xdskit.error_pages
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit.response_rewrites
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: xdskit.body
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit/limits
                config_discovery:
                  config_source:
                    ads: {}
                    resource_api_version: V3
                  type_urls:
                    - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                disabled: true
              - name: envoy.filters.http.rbac
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                disabled: true
              - name: xdskit.basic_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: xdskit.external_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.stateful_session
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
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
              idle_timeout: 75s
              headers_with_underscores_action: DROP_HEADER
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            max_request_headers_kb: 32
            stream_idle_timeout: 60s
            request_headers_timeout: 60s
            use_remote_address: true
            skip_xff_append: true
            preserve_external_request_id: true
            upgrade_configs:
              - upgrade_type: websocket
                filters:
                  - name: xdskit.error_pages
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                    disabled: true
                  - name: xdskit.response_rewrites
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.cors
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                    disabled: true
                  - name: xdskit/limits
                    config_discovery:
                      config_source:
                        ads: {}
                        resource_api_version: V3
                      type_urls:
                        - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                    disabled: true
                  - name: envoy.filters.http.rbac
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                    disabled: true
                  - name: xdskit.basic_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: xdskit.external_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.stateful_session
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
                    disabled: true
                  - name: envoy.filters.http.fault
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                    disabled: true
                  - name: envoy.filters.http.router
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                      suppress_envoy_headers: true
              - upgrade_type: spdy/3.1
            normalize_path: true
            merge_slashes: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: http/80
- name: tcp/8090
  address:
    socket_address:
      address: 0.0.0.0
      port_value: 8090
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
              route_config_name: http/8090
            http_filters:
              - name: xdskit.error_pages
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit.response_rewrites
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: xdskit.body
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: xdskit/limits
                config_discovery:
                  config_source:
                    ads: {}
                    resource_api_version: V3
                  type_urls:
                    - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                disabled: true
              - name: envoy.filters.http.rbac
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                disabled: true
              - name: xdskit.basic_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: xdskit.external_auth
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                  clear_route_cache: false
                disabled: true
              - name: envoy.filters.http.stateful_session
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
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
              idle_timeout: 75s
              headers_with_underscores_action: DROP_HEADER
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            max_request_headers_kb: 32
            stream_idle_timeout: 60s
            request_headers_timeout: 60s
            use_remote_address: true
            skip_xff_append: true
            preserve_external_request_id: true
            upgrade_configs:
              - upgrade_type: websocket
                filters:
                  - name: xdskit.error_pages
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                    disabled: true
                  - name: xdskit.response_rewrites
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.cors
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                    disabled: true
                  - name: xdskit/limits
                    config_discovery:
                      config_source:
                        ads: {}
                        resource_api_version: V3
                      type_urls:
                        - type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
                    disabled: true
                  - name: envoy.filters.http.rbac
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.rbac.v3.RBAC
                    disabled: true
                  - name: xdskit.basic_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: xdskit.external_auth
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.lua.v3.Lua
                      clear_route_cache: false
                    disabled: true
                  - name: envoy.filters.http.stateful_session
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
                    disabled: true
                  - name: envoy.filters.http.fault
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.fault.v3.HTTPFault
                    disabled: true
                  - name: envoy.filters.http.router
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                      suppress_envoy_headers: true
              - upgrade_type: spdy/3.1
            normalize_path: true
            merge_slashes: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      name: http/8090
