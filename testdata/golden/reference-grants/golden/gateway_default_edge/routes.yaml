- name: https/443/*
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/refused/rule/0
          match:
            path_separated_prefix: /closed
          direct_response:
            status: 500
        - name: HTTPRoute/default/granted/rule/0
          match:
            prefix: /
          route:
            cluster: outbound|80||web.open.svc.cluster.local
            timeout: 0s
  ignore_port_in_host_matching: true
