sources = files(
  'fields.cc',
  'fsdp_keys.cc',
  'releases.cc',
  'schema.cc',
  'validator.cc',
) + [tables[0]]
