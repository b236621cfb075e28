import('python').find_installation(pure: true).install_sources(
  'trainargs/__init__.py',
  'trainargs/__main__.py',
  'trainargs/_callback.py',
  'trainargs/_classes.py',
  'trainargs/_commands.py',
  'trainargs/_findings.py',
  'trainargs/_load.py',
  'trainargs/_migration.py',
  'trainargs/_program.py',
  'trainargs/py.typed',
  subdir: 'trainargs')
