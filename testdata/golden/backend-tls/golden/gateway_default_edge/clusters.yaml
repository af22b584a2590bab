- name: outbound|443||vault.default.svc.cluster.local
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
  transport_socket:
    name: envoy.transport_sockets.tls
    typed_config:
      '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
      common_tls_context:
        tls_params:
          tls_minimum_protocol_version: TLSv1_2
          tls_maximum_protocol_version: TLSv1_3
        tls_certificate_sds_secret_configs:
          - name: default/shop-cert
            sds_config:
              ads: {}
              resource_api_version: V3
        combined_validation_context:
          default_validation_context:
            match_typed_subject_alt_names:
              - san_type: DNS
                matcher:
                  exact: whole.test
          validation_context_sds_secret_config:
            name: file-root:/etc/ssl/certs/ca-certificates.crt
            sds_config:
              ads: {}
              resource_api_version: V3
      sni: whole.test
- name: outbound|8443||vault.default.svc.cluster.local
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
  transport_socket:
    name: envoy.transport_sockets.tls
    typed_config:
      '@type': type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
      common_tls_context:
        tls_params:
          tls_minimum_protocol_version: TLSv1_2
          tls_maximum_protocol_version: TLSv1_3
        tls_certificate_sds_secret_configs:
          - name: default/shop-cert
            sds_config:
              ads: {}
              resource_api_version: V3
        combined_validation_context:
          default_validation_context:
            match_typed_subject_alt_names:
              - san_type: DNS
                matcher:
                  exact: admin.test
          validation_context_sds_secret_config:
            name: file-root:/etc/ssl/certs/ca-certificates.crt
            sds_config:
              ads: {}
              resource_api_version: V3
      sni: admin.test
