- name: http/80
  virtual_hosts:
    - name: '*'
      domains:
        - '*'
      routes:
        - name: HTTPRoute/default/all/rule/0
          match:
            prefix: /
          redirect:
            host_redirect: www.test
            response_code: FOUND
    - name: admin.apps.test
      domains:
        - admin.apps.test
        - admin.apps.test.
  ignore_port_in_host_matching: true
- name: https/443/*.apps.test
  virtual_hosts:
    - name: '*.apps.test'
      domains:
        - '*.apps.test'
        - '*.apps.test.'
      routes:
        - name: HTTPRoute/default/all/rule/0
          match:
            prefix: /
          redirect:
            host_redirect: www.test
            response_code: FOUND
    - name: other-listeners
      domains:
        - db.apps.test
        - db.apps.test.
      routes:
        - name: other-listeners
          match:
            prefix: /
          direct_response:
            status: 421
  ignore_port_in_host_matching: true
