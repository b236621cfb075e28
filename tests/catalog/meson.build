test_sources += files('stack_test.cc')
