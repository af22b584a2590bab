- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            path_separated_prefix: /extension
          direct_response:
            status: 500
        - name: HTTPRoute/default/shop/rule/1
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
            retry_policy:
              retry_on: connect-failure,refused-stream,reset
              num_retries: 3
              retry_host_predicate:
                - name: previous_hosts
                  typed_config:
                    '@type': type.googleapis.com/envoy.extensions.retry.host.previous_hosts.v3.PreviousHostsPredicate
              host_selection_retry_max_attempts: "32"
              retry_back_off:
                base_interval: 1s
  ignore_port_in_host_matching: true
