cpp.has_header('doctest/doctest.h', required: true)

test_sources = files('support/main.cc', 'support/sandbox.cc')
foreach folder : ['system', 'value', 'read', 'python', 'catalog', 'check', 'migrate', 'engine', 'cli']
  subdir(folder)
endforeach

tests = executable('trainargs-tests', test_sources,
  cpp_args: [
    '-DDOCTEST_CONFIG_SUPER_FAST_ASSERTS',
    '-DTRAINARGS_PROGRAM="' + program.full_path() + '"',
    '-DTRAINARGS_SOURCE_ROOT="' + meson.project_source_root() + '"',
  ],
  override_options: ['optimization=0'] + file_by_file,
  dependencies: core)
test('all', tests, depends: program, timeout: 1200)

if get_option('fuzzers')
  subdir('fuzz')
endif
