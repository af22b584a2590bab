- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/external-name/rule/0
          match:
            path_separated_prefix: /external-name
          direct_response:
            status: 500
        - name: HTTPRoute/default/foreign-kind/rule/0
          match:
            path_separated_prefix: /foreign-kind
          direct_response:
            status: 500
        - name: HTTPRoute/default/no-service/rule/0
          match:
            path_separated_prefix: /no-service
          direct_response:
            status: 500
        - name: HTTPRoute/default/needs-tls/rule/0
          match:
            path_separated_prefix: /needs-tls
          direct_response:
            status: 500
        - name: HTTPRoute/default/no-port/rule/0
          match:
            path_separated_prefix: /no-port
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
