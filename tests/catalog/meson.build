sources = files(
  'shortcuts_test.cc',
  'stack_test.cc',
)
