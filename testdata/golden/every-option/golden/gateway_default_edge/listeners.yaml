- name: tcp/443
  address:
    socket_address:
      address: '::'
      port_value: 8443
      ipv4_compat: true
  filter_chains:
    - filters:
        - name: envoy.filters.network.http_connection_manager
          typed_config:
            '@type': type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
            stat_prefix: https
            rds:
              config_source:
                api_config_source:
                  api_type: DELTA_GRPC
                  transport_api_version: V3
                  grpc_services:
                    - envoy_grpc:
                        cluster_name: xds
                resource_api_version: V3
              route_config_name: https/443/*
            http_filters:
              - name: envoy.filters.http.cors
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.cors.v3.Cors
                disabled: true
              - name: xdskit.authorization
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.filter_chain.v3.FilterChainConfig
                disabled: true
              - name: envoy.filters.http.stateful_session
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.stateful_session.v3.StatefulSession
                disabled: true
              - name: envoy.filters.http.router
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
                  suppress_envoy_headers: true
            tracing:
              provider:
                name: envoy.tracers.opentelemetry
                typed_config:
                  '@type': type.googleapis.com/envoy.config.trace.v3.OpenTelemetryConfig
                  grpc_service:
                    envoy_grpc:
                      cluster_name: collector
                  service_name: edge
                  sampler:
                    name: envoy.tracers.opentelemetry.samplers.parent_based
                    typed_config:
                      '@type': type.googleapis.com/envoy.extensions.tracers.opentelemetry.samplers.v3.ParentBasedSamplerConfig
                      wrapped_sampler:
                        name: envoy.tracers.opentelemetry.samplers.trace_id_ratio_based
                        typed_config:
                          '@type': type.googleapis.com/envoy.extensions.tracers.opentelemetry.samplers.v3.TraceIdRatioBasedSamplerConfig
                          sampling_percentage:
                            numerator: 25000
                            denominator: MILLION
            common_http_protocol_options:
              idle_timeout: 600s
            http_protocol_options:
              accept_http_10: true
              ignore_http_11_upgrade:
                - prefix: TLS/
            http2_protocol_options:
              allow_connect: true
            server_header_transformation: PASS_THROUGH
            stream_idle_timeout: 60s
            access_log:
              - name: envoy.access_loggers.file
                typed_config:
                  '@type': type.googleapis.com/envoy.extensions.access_loggers.file.v3.FileAccessLog
                  path: /var/log/envoy/access.log
                  log_format:
                    json_format:
                      code: '%RESPONSE_CODE%'
            use_remote_address: true
            xff_num_trusted_hops: 2
            upgrade_configs:
              - upgrade_type: websocket
            normalize_path: true
            merge_slashes: true
            path_with_escaped_slashes_action: KEEP_UNCHANGED
      transport_socket:
        name: envoy.transport_sockets.tls
        typed_config:
          '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.DownstreamTlsContext
          common_tls_context:
            tls_params:
              tls_minimum_protocol_version: TLSv1_1
              tls_maximum_protocol_version: TLSv1_2
              cipher_suites:
                - ECDHE-ECDSA-AES128-GCM-SHA256
            tls_certificate_sds_secret_configs:
              - name: default/assumed
                sds_config:
                  api_config_source:
                    api_type: DELTA_GRPC
                    transport_api_version: V3
                    grpc_services:
                      - envoy_grpc:
                          cluster_name: xds
                  resource_api_version: V3
            alpn_protocols:
              - h2
              - http/1.1
      name: https/443/*
  listener_filters:
    - name: envoy.filters.listener.tls_inspector
      typed_config:
        '@type': type.googleapis.com/envoy.extensions.filters.listener.tls_inspector.v3.TlsInspector
