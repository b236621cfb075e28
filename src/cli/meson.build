sources = files(
  'arguments.cc',
  'batch.cc',
  'check_command.cc',
  'explain_command.cc',
  'inspect_commands.cc',
  'migrate_command.cc',
  'report_sink.cc',
  'schema_command.cc',
  'small_blocks.cc',
  'stream.cc',
)
