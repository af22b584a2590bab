- name: file-root:/etc/ssl/certs/ca-certificates.crt
  validation_context:
    trusted_ca:
      filename: /etc/ssl/certs/ca-certificates.crt
