schema_files = files(
  '../docs/rules.md',
  '../schemas/behaviours.json',
  '../schemas/deprecations.json',
  '../schemas/field_notes.json',
  '../schemas/fsdp_keys.json',
  '../schemas/layer_classes.txt',
  '../schemas/names.json',
  '../schemas/releases.json',
  '../schemas/resuming.json',
  '../schemas/trainer_changes.json',
  '../tools/catalog/catalog_data.py',
  '../tools/catalog/embed.py',
  '../tools/catalog/training_tables.py',
)

# Meson's own Python is enough for this.
tables = custom_target('tables',
  input: schema_files,
  output: ['catalog_tables.cc', 'catalog_ids.h', 'rule_ids.h'],
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '-m', 'tools.catalog.embed', '@OUTDIR@'])

option_table = custom_target('options',
  input: ['../packaging/option_table.py', '../packaging/interface.py'],
  output: 'option_table.h',
  command: [find_program('python3'), '-B', '@INPUT0@', '@OUTPUT@'])

common = declare_dependency(
  sources: [tables[1], tables[2], option_table],
  include_directories: '.',
  dependencies: libraries)

generated = {}
foreach folder : ['secrets', 'syntax', 'catalog', 'report']
  subdir(folder)
endforeach

# In the order in which data flows: each folder uses only those before it, and rules/grader.h.
stages = []
foreach folder : ['base', 'secrets', 'fs', 'syntax', 'catalog', 'project', 'model', 'rules',
                  'migrate', 'compare', 'fix', 'engine', 'report', 'cli']
  sources = run_command(list_sources, folder, host_machine.system(), check: true).stdout().split()
  stages = [static_library(folder, generated.get(folder, []) + sources,
    cpp_args: folder == 'cli' ? ['-DCXXOPTS_NO_REGEX', '-DTRAINARGS_VERSION="' + meson.project_version() + '"'] : [],
    dependencies: common)] + stages
endforeach

core = declare_dependency(link_with: stages, dependencies: common)
