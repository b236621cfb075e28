test_sources += files(
  'batch_test.cc',
  'contract_test.cc',
  'diff_test.cc',
  'docs_test.cc',
  'format_test.cc',
  'patch_test.cc',
  'pins_test.cc',
  'rules_test.cc',
  'schema_test.cc',
  'usage_test.cc',
  'write_test.cc',
)
