launcher_flags = custom_target('launcher-flags',
  input: files('../../schemas/launcher_flags.json', '../../tools/catalog/embed_launcher_flags.py'),
  output: 'launcher_flag_table.cc',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_launcher_flags', '@OUTPUT@'])

generated += {'syntax': [launcher_flags]}
