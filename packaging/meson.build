datadir = get_option('datadir')

custom_target('manual',
  input: 'generate.py',
  depend_files: [schema_files, files('completions.py', 'interface.py', 'trainargs.1.in')],
  output: ['trainargs.1', 'trainargs', '_trainargs', 'trainargs.fish'],
  env: {'PYTHONPATH': meson.project_source_root()},
  command: [find_program('python3'), '-B', '@INPUT@', meson.project_version(), '@OUTDIR@'],
  install: true,
  install_dir: [
    get_option('mandir') / 'man1',
    datadir / 'bash-completion/completions',
    datadir / 'zsh/site-functions',
    datadir / 'fish/vendor_completions.d',
  ])
