sources = files(
  'editor.cc',
  'json_editor.cc',
  'outcome.cc',
  'shell_editor.cc',
  'yaml_editor.cc',
)
