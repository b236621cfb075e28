sources = files(
  'common_libraries.cc',
  'compare.cc',
  'trainers.cc',
)
