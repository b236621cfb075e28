// `show` and `diff`.
#include "cli/commands.h"
#include "engine/inspect.h"
#include "report/comparison_report.h"
#include "report/findings.h"
#include "report/shown_run.h"

namespace trainargs {
namespace {

CompareOptions compare_options(const Arguments& arguments) {
  return {arguments.migrate.from, arguments.migrate.to, arguments.all};
}

void print_findings(const Sources& sources, const Diagnostics& findings, const Arguments& arguments,
                    Stream& stream) {
  std::string text;
  FindingWriter(sources, findings)
      .text(text, arguments.style_for(stream),
            arguments.style.quiet ? Severity::error : Severity::warning);
  stream.print(screen(std::move(text), sources));
}

}  // namespace

ExitCode run_show(const Arguments& arguments, FileSystem& files, Console& console) {
  if (arguments.paths.size() != (arguments.training_words ? 0 : 1))
    throw UsageError("show takes one file");
  const CompareOptions options = compare_options(arguments);
  const ShownFile shown = arguments.training_words
                              ? show_words(files, *arguments.training_words, options)
                              : show_path(files, arguments.paths[0], options);
  for (const ShownRun& run : shown.runs)
    console.out.print(screen(shown_run_text(run, arguments.style.format), shown.sources));
  print_findings(shown.sources, shown.findings, arguments, console.err);
  return shown.findings.has_errors() ? kFailure : kSuccess;
}

ExitCode run_diff(const Arguments& arguments, FileSystem& files, Console& console) {
  if (arguments.paths.size() + (arguments.training_words ? 1 : 0) < 2 &&
      (arguments.paths.empty() || !files.status(arguments.paths[0]).is_folder())) {
    throw UsageError("diff takes two or more files, or a folder of runs");
  }
  const ComparedRuns result = compare_runs(files, arguments.paths, arguments.excludes,
                                           arguments.training_words, compare_options(arguments));
  bool failed = false;
  for (const auto& [sources, findings] : result.findings) {
    print_findings(sources, findings, arguments, console.err);
    failed = failed || findings.has_errors();
  }
  if (!result.comparison) {
    if (!failed) console.err.say("trainargs: error: fewer than two runs were found\n");
    return kFailure;
  }
  const Comparison& comparison = *result.comparison;
  if (!arguments.style.quiet) {
    console.out.print(
        screen(comparison_report(result.labels, comparison.differences, comparison.release,
                                 arguments.style_for(console.out)),
               result.with_secrets));
  }
  return failed || !comparison.differences.empty() ? kFailure : kSuccess;
}

}  // namespace trainargs
