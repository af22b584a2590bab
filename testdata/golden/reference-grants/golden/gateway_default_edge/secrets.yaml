- name: certs/shared-cert
  tls_certificate:
    certificate_chain:
      inline_string: (a certificate for shared.test)
    private_key:
      inline_string: (redacted)
