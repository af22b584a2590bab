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
            path_separated_prefix: /vault
          direct_response:
            status: 500
        - name: HTTPRoute/default/shop/rule/2
          match:
            prefix: /
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
  ignore_port_in_host_matching: true
