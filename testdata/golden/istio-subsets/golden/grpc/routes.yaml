- name: outbound/3306/db.default.svc.cluster.local
  virtual_hosts:
    - name: db.default.svc.cluster.local:3306
      domains:
        - '*'
      routes:
        - name: Service/default/db/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|3306||db.default.svc.cluster.local
            retry_policy:
              retry_on: connect-failure,refused-stream,unavailable,cancelled
              num_retries: 2
              retry_host_predicate:
                - name: previous_hosts
                  typed_config:
                    '@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
              host_selection_retry_max_attempts: "32"
  ignore_port_in_host_matching: true
- name: outbound/9080/reviews.default.svc.cluster.local
  virtual_hosts:
    - name: reviews.default.svc.cluster.local:9080
      domains:
        - '*'
      routes:
        - name: VirtualService/default/reviews/rule/1
          match:
            prefix: /
          route:
            cluster: outbound|9080||reviews.default.svc.cluster.local
            retry_policy:
              retry_on: connect-failure,refused-stream,unavailable,cancelled
              num_retries: 2
              retry_host_predicate:
                - name: previous_hosts
                  typed_config:
                    '@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
              host_selection_retry_max_attempts: "32"
  ignore_port_in_host_matching: true
