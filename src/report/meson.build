sources = files(
  'comparison_report.cc',
  'explain.cc',
  'findings.cc',
  'migration_report.cc',
  'text_diff.cc',
)
