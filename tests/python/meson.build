sources = files('check_test.cc', 'project_test.cc', 'reader_test.cc')

# For tools/differential/python_ast.py.
executable('list-calls', 'list_calls.cc',
  dependencies: core, build_by_default: false, override_options: ['unity=off'])
