- name: http/8080
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||shop.default.static.internal
            timeout: 0s
          typed_per_filter_config:
            envoy.filters.http.local_ratelimit:
              '@type': type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
              stat_prefix: rate_limit
              token_bucket:
                max_tokens: 3
                tokens_per_fill: 3
                fill_interval: 3600s
              filter_enabled:
                default_value:
                  numerator: 100
              filter_enforced:
                default_value:
                  numerator: 100
  ignore_port_in_host_matching: true
