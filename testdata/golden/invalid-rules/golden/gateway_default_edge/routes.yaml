- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/partly-invalid/rule/3
          match:
            path: /exact
          direct_response:
            status: 500
        - name: HTTPRoute/default/partly-invalid/rule/2
          match:
            path_separated_prefix: /timeout
          direct_response:
            status: 500
        - name: HTTPRoute/default/partly-invalid/rule/1
          match:
            path_separated_prefix: /header
          direct_response:
            status: 500
        - name: HTTPRoute/default/partly-invalid/rule/0/match/1
          match:
            path_separated_prefix: /sound
          route:
            cluster: outbound|80||web.default.svc.cluster.local
            timeout: 0s
        - name: HTTPRoute/default/wholly-invalid/rule/0
          match:
            path_separated_prefix: /moved
          direct_response:
            status: 500
  ignore_port_in_host_matching: true
