- name: http/80
  virtual_hosts:
    - name: main.test
      domains:
        - main.test
        - main.test.
    - name: team.test
      domains:
        - team.test
        - team.test.
      routes:
        - name: HTTPRoute/default/team/rule/0
          match:
            prefix: /
          redirect:
            host_redirect: moved.test
            response_code: FOUND
  ignore_port_in_host_matching: true
