sources = files(
  'devices_test.cc',
  'flags_test.cc',
  'fsdp_test.cc',
  'migrated.cc',
  'overrides_test.cc',
  'properties_test.cc',
  'recent_releases_test.cc',
  'releases_test.cc',
  'snapshot_test.cc',
  'subclass_test.cc',
  'trainer_changes_test.cc',
)
