sources = files(
  'compare.cc',
  'meeting.cc',
  'run.cc',
  'settings_table.cc',
  'trainers.cc',
)
