sources = files(
  'check.cc',
  'check_links.cc',
  'check_pins.cc',
  'checkpoint.cc',
  'diff.cc',
  'list.cc',
  'migrate.cc',
  'show.cc',
)
