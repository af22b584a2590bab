- name: default/apps-cert
  tls_certificate:
    certificate_chain:
      inline_string: (a certificate for *.apps.test)
    private_key:
      inline_string: (redacted)
