- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            path_separated_prefix: /weights
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80||web.default.svc.cluster.local
                  weight: 8
                - name: xdskit|unresolved-backend
                  weight: 1
            cluster_not_found_response_code: INTERNAL_SERVER_ERROR
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/1
          match:
            path_separated_prefix: /headers
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80||web.default.svc.cluster.local
                  weight: 1
                  request_headers_to_add:
                    - header:
                        key: X-Track
                        value: stable
                      append_action: OVERWRITE_IF_EXISTS_OR_ADD
                - name: outbound|80||canary.default.svc.cluster.local
                  weight: 1
                  request_headers_to_add:
                    - header:
                        key: X-Track
                        value: canary
                      append_action: OVERWRITE_IF_EXISTS_OR_ADD
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/2
          match:
            path_separated_prefix: /rewrite
            runtime_fraction:
              default_value:
                numerator: 250000
                denominator: MILLION
          route:
            cluster: outbound|80||canary.default.svc.cluster.local
            path_rewrite: /v2
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/2.1
          match:
            path_separated_prefix: /rewrite
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/3
          match:
            path_separated_prefix: /drained
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
