sources = files(
  'check_report.cc',
  'comparison_report.cc',
  'explain.cc',
  'findings.cc',
  'migration_report.cc',
  'shown_run.cc',
  'text_diff.cc',
)
