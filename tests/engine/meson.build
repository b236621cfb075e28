sources = files('files_test.cc', 'library_test.cc', 'origin_test.cc')
