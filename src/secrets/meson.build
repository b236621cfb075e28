secret_tables = custom_target('secret-tables',
  input: files('../../schemas/secrets.json', '../../tools/catalog/embed_secrets.py'),
  output: 'secret_tables.h',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_secrets', '@OUTPUT@'])

generated += {'secrets': [secret_tables]}
