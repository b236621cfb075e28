sources = files(
  'diagnostic.cc',
  'edit.cc',
  'json_text.cc',
  'key.cc',
  'screened.cc',
  'secret_look.cc',
  'secret_scan.cc',
  'secrets.cc',
  'source.cc',
  'text.cc',
  'utf8.cc',
  'value.cc',
)
