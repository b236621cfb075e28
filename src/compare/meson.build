sources = files('compare.cc', )
