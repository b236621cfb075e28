sources = files(
  'value_test.cc',
)
