- name: outbound|80||hello.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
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
        idle_timeout: 60s
      explicit_http_config:
        http_protocol_options: {}
- name: outbound|80|~58320e491513c0c8|web-next.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
  lb_policy: RING_HASH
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
        idle_timeout: 60s
      explicit_http_config:
        http_protocol_options: {}
- name: outbound|80|~629c749ad89f398c|web.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
  lb_policy: RING_HASH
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
        idle_timeout: 60s
      explicit_http_config:
        http_protocol_options: {}
