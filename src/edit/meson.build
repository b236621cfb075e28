sources = files(
  'editor.cc',
  'json_editor.cc',
  'outcome.cc',
  'python_editor.cc',
  'shell_editor.cc',
  'yaml_editor.cc',
)
