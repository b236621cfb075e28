sources = files(
  'diagnostic.cc',
  'json_text.cc',
  'secrets.cc',
  'source.cc',
  'text.cc',
  'utf8.cc',
  'value.cc',
)
