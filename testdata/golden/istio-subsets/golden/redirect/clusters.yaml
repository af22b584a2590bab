- name: InboundPassthroughCluster
  type: ORIGINAL_DST
  connect_timeout: 5s
  lb_policy: CLUSTER_PROVIDED
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      use_downstream_protocol_config:
        http_protocol_options: {}
        http2_protocol_options:
          allow_connect: true
  upstream_bind_config:
    source_address:
      address: 127.0.0.6
      port_value: 0
    extra_source_addresses:
      - address:
          address: ::6
          port_value: 0
- name: PassthroughCluster
  type: ORIGINAL_DST
  connect_timeout: 5s
  lb_policy: CLUSTER_PROVIDED
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      use_downstream_protocol_config:
        http_protocol_options: {}
        http2_protocol_options:
          allow_connect: true
- name: inbound|8080||
  type: ORIGINAL_DST
  connect_timeout: 5s
  lb_policy: CLUSTER_PROVIDED
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  upstream_bind_config:
    source_address:
      address: 127.0.0.6
      port_value: 0
    extra_source_addresses:
      - address:
          address: ::6
          port_value: 0
- name: inbound|9000||
  type: ORIGINAL_DST
  connect_timeout: 5s
  lb_policy: CLUSTER_PROVIDED
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      use_downstream_protocol_config:
        http_protocol_options: {}
        http2_protocol_options:
          allow_connect: true
  upstream_bind_config:
    source_address:
      address: 127.0.0.6
      port_value: 0
    extra_source_addresses:
      - address:
          address: ::6
          port_value: 0
- name: outbound|3306||db.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
  lb_policy: LEAST_REQUEST
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
- name: outbound|9080|v1|reviews.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
  lb_policy: LEAST_REQUEST
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      explicit_http_config:
        http2_protocol_options:
          allow_connect: true
- name: outbound|9080||reviews.default.svc.cluster.local
  type: EDS
  eds_cluster_config:
    eds_config:
      ads: {}
      resource_api_version: V3
  connect_timeout: 5s
  lb_policy: LEAST_REQUEST
  circuit_breakers:
    thresholds:
      - max_connections: 4294967295
        max_pending_requests: 4294967295
        max_requests: 4294967295
        max_retries: 4294967295
  typed_extension_protocol_options:
    envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
      '@type': type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
      explicit_http_config:
        http2_protocol_options:
          allow_connect: true
