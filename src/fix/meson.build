sources = files(
  'fixer.cc',
  'fsdp_flags.cc',
  'linked_fixes.cc',
  'notebook_file.cc',
  'outcome.cc',
  'proof.cc',
  'save_fixed.cc',
  'surroundings.cc',
)
