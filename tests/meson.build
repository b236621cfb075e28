cpp.has_header('doctest/doctest.h', required: true)

test_args = [
  '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
  '-DTRAINARGS_SANITIZED=' + (get_option('b_sanitize') != 'none').to_string(),
  '-DTRAINARGS_PROGRAM="' + program.full_path() + '"',
  '-DTRAINARGS_SOURCE_ROOT="' + meson.project_source_root() + '"',
]

suites = []
foreach folder : ['support', 'base', 'secrets', 'fs', 'syntax', 'catalog', 'project', 'rules',
                  'migrate', 'fix', 'engine', 'cli']
  sources = run_command(list_sources, folder, host_machine.system(), check: true).stdout().split()
  suites += static_library(folder + '-tests', sources,
    cpp_args: test_args,
    override_options: ['optimization=0'],
    dependencies: common)
endforeach

tests = executable('trainargs-tests', 'support/main.cc',
  cpp_args: test_args,
  override_options: ['optimization=0', 'unity=off'],
  link_whole: suites,
  dependencies: core)
test('all', tests, depends: program, timeout: 1200)

# For tools/differential/python_ast.py.
executable('list-calls', 'project/list_calls.cc',
  dependencies: core, build_by_default: false, override_options: ['unity=off'])

if get_option('fuzzers')
  subdir('fuzz')
endif
