- name: xdskit/limits
  typed_config:
    '@type': type.googleapis.com/envoy.extensions.filters.http.local_ratelimit.v3.LocalRateLimit
    stat_prefix: limits
    status:
      code: ServiceUnavailable
    token_bucket:
      max_tokens: 4294967295
      tokens_per_fill: 4294967295
      fill_interval: 1s
    filter_enabled:
      default_value:
        numerator: 100
    filter_enforced:
      default_value:
        numerator: 100
    descriptors:
      - entries:
          - key: rate
            value: 10/1s+51
          - key: owner
          - key: remote_address
        token_bucket:
          max_tokens: 51
          tokens_per_fill: 10
          fill_interval: 1s
    always_consume_default_token_bucket: false
    max_dynamic_descriptors: 100000
