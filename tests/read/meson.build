sources = files(
  'bad_input_test.cc',
  'dependencies_test.cc',
  'encoding_test.cc',
  'json_test.cc',
  'limits_test.cc',
  'pickle_test.cc',
  'reading.cc',
  'secrets_test.cc',
  'yaml_test.cc',
  'zip_test.cc',
)
