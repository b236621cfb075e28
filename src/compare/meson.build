sources = files(
  'compare.cc',
)
