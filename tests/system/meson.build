sources = files(
  'glob_test.cc',
  'paths_test.cc',
  'thread_test.cc',
)
