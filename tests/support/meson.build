sources = files('sandbox.cc')
