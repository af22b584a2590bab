- name: default/shop-cert
  tls_certificate:
    certificate_chain:
      inline_string: (a certificate for shop.apps.test)
    private_key:
      inline_string: (redacted)
- name: file-root:/etc/ssl/certs/ca-certificates.crt
  validation_context:
    trusted_ca:
      filename: /etc/ssl/certs/ca-certificates.crt
