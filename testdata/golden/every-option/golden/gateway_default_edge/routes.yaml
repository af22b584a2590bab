- name: https/443/*
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/0
          match:
            safe_regex:
              google_re2:
                max_program_size: 20000
              regex: /\w{32}
          route:
            weighted_clusters:
              clusters:
                - name: outbound|80||web.default.svc.corp.test
                  weight: 1
                - name: outbound|80||alias.default.svc.corp.test
                  weight: 1
                - name: outbound|80||resolved.default.svc.corp.test
                  weight: 1
            timeout: 120s
            idle_timeout: 120s
  ignore_port_in_host_matching: true
