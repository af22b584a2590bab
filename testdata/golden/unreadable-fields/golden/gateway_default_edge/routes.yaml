- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/shop/rule/1/match/1
          match:
            path_separated_prefix: /sound
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/shop/rule/3
          match:
            path_separated_prefix: /grant
          direct_response:
            status: 500
        - name: HTTPRoute/default/shop/rule/0
          match:
            path_separated_prefix: /rule
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
