- name: inbound/8080
  virtual_hosts:
    - name: inbound/8080
      domains:
        - '*'
      routes:
        - name: inbound/8080
          match:
            prefix: /
          route:
            cluster: inbound|8080||
            timeout: 0s
- name: inbound/9000
  virtual_hosts:
    - name: inbound/9000
      domains:
        - '*'
      routes:
        - name: inbound/9000
          match:
            prefix: /
          route:
            cluster: inbound|9000||
            timeout: 0s
- name: outbound/9080
  virtual_hosts:
    - name: reviews.default.svc.cluster.local:9080
      domains:
        - reviews.default.svc.cluster.local
        - reviews.default.svc.cluster.local.
        - reviews
        - reviews.default.svc
        - reviews.default
        - 10.96.0.1
      routes:
        - name: VirtualService/default/reviews/rule/1
          match:
            prefix: /
          route:
            cluster: outbound|9080||reviews.default.svc.cluster.local
            timeout: 0s
            retry_policy:
              retry_on: connect-failure,refused-stream,unavailable,cancelled
              num_retries: 2
              retry_host_predicate:
                - name: previous_hosts
                  typed_config:
                    '@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
              host_selection_retry_max_attempts: "32"
    - name: passthrough
      domains:
        - '*'
      routes:
        - name: passthrough
          match:
            prefix: /
          route:
            cluster: PassthroughCluster
            timeout: 0s
  ignore_port_in_host_matching: true
