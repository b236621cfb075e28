sources = files(
  'pooled_secrets.cc',
  'redacted.cc',
  'secret_look.cc',
  'secret_scan.cc',
  'secrets.cc',
)
