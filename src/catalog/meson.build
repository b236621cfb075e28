library_tables = custom_target('library-tables',
  input: files(
    '../../schemas/clashes.json',
    '../../schemas/launch.json',
    '../../schemas/libraries.json',
    '../../schemas/libraries/accelerate.json',
    '../../schemas/libraries/deepspeed.json',
    '../../schemas/libraries/llamafactory.json',
    '../../schemas/libraries/ms-swift.json',
    '../../schemas/libraries/peft.json',
    '../../schemas/libraries/sentence-transformers.json',
    '../../schemas/libraries/torch.json',
    '../../schemas/libraries/transformers.json',
    '../../schemas/libraries/trl.json',
    '../../schemas/libraries/unsloth.json',
    '../../schemas/library_deprecations.json',
    '../../schemas/model_layers.json',
    '../../schemas/releases.json',
    '../../tools/catalog/embed_classes.py',
    '../../tools/catalog/embed_launch.py',
    '../../tools/catalog/embed_libraries.py',
    '../../tools/catalog/library_data.py',
  ),
  output: 'library_tables.cc',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_libraries', '@OUTPUT@'])

trainer_table = custom_target('trainer-table',
  input: files('../../schemas/trainers.json', '../../tools/catalog/embed_trainers.py'),
  depends: library_tables,  # whose versions it counts in
  output: 'trainer_table.cc',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_trainers', '@OUTPUT@'])

deepspeed_tables = custom_target('deepspeed-tables',
  input: files(
    '../../schemas/deepspeed.json',
    '../../schemas/deepspeed_behaviours.json',
    '../../tools/catalog/embed_deepspeed.py',
  ),
  depends: library_tables,
  output: 'deepspeed_tables.cc',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_deepspeed', '@OUTPUT@'])

api_files = files('../../schemas/api/clashes.json', '../../schemas/api/requirements.json',
  '../../schemas/successors.json')
foreach package : ['transformers', 'trl', 'peft', 'accelerate']
  api_files += files(f'../../schemas/api/@package@.names.json', f'../../schemas/api/@package@.members.json')
endforeach
api_tables = custom_target('api-tables',
  input: api_files + files('../../tools/catalog/embed_api.py'),
  depends: library_tables,
  output: 'api_tables.cc',
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed_api', '@OUTPUT@'])

generated += {'catalog': [tables[0], library_tables, api_tables, trainer_table, deepspeed_tables]}
