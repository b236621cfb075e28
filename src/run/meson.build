sources = files(
  'block_limit.cc',
  'command_line.cc',
  'config.cc',
  'detect.cc',
  'dialect.cc',
  'fsdp_run.cc',
  'machine.cc',
  'prefixes.cc',
  'settings.cc',
  'spelling.cc',
  'subclass.cc',
)
