- name: http/8080
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
    - name: '*.apps.test'
      domains:
        - '*.apps.test'
        - '*.apps.test.'
      routes:
        - name: HTTPRoute/default/wildcard/rule/0
          match:
            prefix: /
            headers:
              - name: :authority
                string_match:
                  safe_regex:
                    regex: .*:[0-9]+
              - name: :authority
                string_match:
                  safe_regex:
                    regex: .*:80
                invert_match: true
          redirect:
            scheme_redirect: https
            port_redirect: 443
            response_code: FOUND
        - name: HTTPRoute/default/wildcard/rule/0.1
          match:
            prefix: /
          redirect:
            scheme_redirect: https
            response_code: FOUND
    - name: shop.test
      domains:
        - shop.test
        - shop.test.
      routes:
        - name: HTTPRoute/default/exact/rule/0
          match:
            path_separated_prefix: /scheme
          redirect:
            scheme_redirect: https
            host_redirect: shop.test
        - name: HTTPRoute/default/exact/rule/1
          match:
            path_separated_prefix: /host
          redirect:
            host_redirect: other.test
            port_redirect: 8080
            response_code: FOUND
        - name: HTTPRoute/default/exact/rule/2
          match:
            path_separated_prefix: /port
          redirect:
            scheme_redirect: https
            port_redirect: 8443
            response_code: PERMANENT_REDIRECT
        - name: HTTPRoute/default/exact/rule/3
          match:
            path: /old
          redirect:
            host_redirect: shop.test
            prefix_rewrite: /new
            response_code: FOUND
        - name: HTTPRoute/default/exact/rule/3.1
          match:
            prefix: /old/
          redirect:
            host_redirect: shop.test
            prefix_rewrite: /new/
            response_code: FOUND
  ignore_port_in_host_matching: true
