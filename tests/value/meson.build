test_sources += files(
  'value_test.cc',
)
