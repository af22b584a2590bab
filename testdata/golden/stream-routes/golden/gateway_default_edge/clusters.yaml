- name: outbound|53||dns.default.svc.cluster.local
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
- name: outbound|53|~udp|dns.default.svc.cluster.local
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
- name: outbound|853|~6783b1e804c4ad04|dns.default.svc.cluster.local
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
