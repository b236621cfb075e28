test_sources += files(
  'argument_rules_test.cc',
  'checking.cc',
  'checkpoint_test.cc',
  'combination_rules_test.cc',
  'dialect_test.cc',
  'fix_test.cc',
  'proved_fix_test.cc',
  'flags_test.cc',
  'fsdp_rules_test.cc',
  'script_test.cc',
  'shell_test.cc',
  'suppress_test.cc',
)
