sources = files(
  'check_report.cc',
  'comparison_grid.cc',
  'comparison_report.cc',
  'comparison_summary.cc',
  'csv.cc',
  'explain.cc',
  'findings.cc',
  'listing_report.cc',
  'migration_report.cc',
  'shown_run.cc',
  'table.cc',
  'text_diff.cc',
)
