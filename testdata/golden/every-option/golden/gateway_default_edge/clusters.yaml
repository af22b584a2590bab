- name: outbound|80||alias.default.svc.corp.test
  type: STRICT_DNS
  connect_timeout: 2s
  load_assignment:
    cluster_name: outbound|80||alias.default.svc.corp.test
    endpoints:
      - locality: {}
        lb_endpoints:
          - endpoint:
              address:
                socket_address:
                  address: db.test
                  port_value: 80
        load_balancing_weight: 1
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      common_http_protocol_options:
        idle_timeout: 30s
      explicit_http_config:
        http_protocol_options: {}
  dns_lookup_family: ALL
  wait_for_warm_on_init: false
- name: outbound|80||resolved.default.svc.corp.test
  type: EDS
  eds_cluster_config:
    eds_config:
      api_config_source:
        api_type: DELTA_GRPC
        transport_api_version: V3
        grpc_services:
          - envoy_grpc:
              cluster_name: xds
      resource_api_version: V3
  connect_timeout: 2s
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      common_http_protocol_options:
        idle_timeout: 30s
      explicit_http_config:
        http_protocol_options: {}
- name: outbound|80||web.default.svc.corp.test
  type: EDS
  eds_cluster_config:
    eds_config:
      api_config_source:
        api_type: DELTA_GRPC
        transport_api_version: V3
        grpc_services:
          - envoy_grpc:
              cluster_name: xds
      resource_api_version: V3
  connect_timeout: 2s
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      common_http_protocol_options:
        idle_timeout: 30s
      explicit_http_config:
        http_protocol_options: {}
