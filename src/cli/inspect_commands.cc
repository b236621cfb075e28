// `show`, `list` and `diff`.
#include <algorithm>
#include <array>

#include "base/system/system.h"
#include "base/utf8.h"
#include "catalog/fields.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/report_file.h"
#include "engine/show.h"
#include "report/comparison_report.h"
#include "report/findings.h"
#include "report/listing_page.h"
#include "report/listing_report.h"
#include "report/shown_run.h"

namespace trainargs {
namespace {

constexpr std::array<std::string_view, 3> kUsualColumns{"learning_rate", "num_train_epochs",
                                                        "max_steps"};

CompareOptions compare_options(const Arguments& arguments) {
  return {arguments.migrate.from, arguments.migrate.to, arguments.all};
}

Output output_to(Stream& stream) {
  return [&stream](const Redacted& text) { stream.print(text); };
}

/// 0 if nothing limits it.
std::size_t line_width() {
  constexpr std::size_t kMostDigits = 5;
  const std::string columns = os::variable("COLUMNS");
  const bool is_given = !columns.empty() && all_digits(columns) && columns.size() <= kMostDigits;
  return is_given ? std::stoul(columns) : os::terminal_width();
}

void print_findings(const Sources& sources, const Diagnostics& findings, const Arguments& arguments,
                    Stream& stream) {
  std::string text;
  FindingWriter(sources, findings)
      .text(text, arguments.style_for(stream),
            arguments.style.quiet ? Severity::error : Severity::warning);
  stream.print(redact(std::move(text), sources));
}

/// Returns whether any is an error.
bool print_findings(const StoreFindings& all, const Arguments& arguments, Stream& stream) {
  bool failed = false;
  for (const auto& [sources, findings] : all) {
    print_findings(sources, findings, arguments, stream);
    failed = failed || findings.has_errors();
  }
  return failed;
}

std::vector<std::string> columns_of(const Arguments& arguments) {
  if (arguments.columns.empty()) return {kUsualColumns.begin(), kUsualColumns.end()};
  std::vector<std::string> columns;
  for (const std::string& name : arguments.columns) {
    if (std::ranges::count(columns, name) == 0) columns.push_back(name);
  }
  return columns;
}

void warn_of_unknown_columns(const Listing& listing, Stream& stream) {
  std::vector<std::string_view> names;
  for (const FieldInfo& field : kFields) names.push_back(field.name);
  for (std::size_t i = 0; i < listing.columns.size(); ++i) {
    const std::string& name = listing.columns[i];
    const auto has_value = [&](const ListedRun& run) { return !run.settings[i].is_null(); };
    if (find_field(name) || std::ranges::any_of(listing.runs, has_value)) continue;
    const std::string_view meant = nearest(name, names);
    stream.say(concat("warning: no run sets `", printable(name), "`",
                      meant.empty() ? "" : concat("; did you mean `", meant, "`?"), "\n"));
  }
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
    console.out.print(redact(shown_run_text(run, arguments.style.format), shown.sources));
  print_findings(shown.sources, shown.findings, arguments, console.err);
  return shown.findings.has_errors() ? kFailure : kSuccess;
}

ExitCode run_list(const Arguments& arguments, FileSystem& files, Console& console) {
  if (arguments.training_words)
    throw UsageError("list takes files and folders, and no command line");
  Store store = store_of(arguments, files, console);
  if (store.paths.empty() && arguments.path_lists.empty()) store.paths = {"."};
  const bool has_page = !arguments.report.empty();
  if (has_page && !arguments.report.ends_with(".html"))
    throw UsageError("the --report of list is a page, and its name ends in .html");
  const Listing listing =
      list_runs(store, columns_of(arguments), compare_options(arguments), has_page);
  if (listing.runs.empty()) {
    print_findings(listing.findings, arguments, console.err);
    console.err.say("trainargs: error: no training_args.bin or training_args.json was found\n");
    return kFailure;
  }
  if (has_page) {
    ReportFile page(files, arguments.report);
    page.stream().say(listing_page(listing));
    page.commit();
  }
  if (!arguments.style.quiet) {
    const ListingLayout layout{arguments.style.verbose ? 0 : line_width(),
                               !arguments.columns.empty()};
    const std::size_t left_out =
        write_listing(listing, arguments.style_for(console.out), layout, output_to(console.out));
    console.out.flush();
    if (left_out > 0)
      console.err.say(
          concat("warning: no room for ", count_of(left_out, "column"), "; -v prints all\n"));
    warn_of_unknown_columns(listing, console.err);
  }
  return print_findings(listing.findings, arguments, console.err) ? kFailure : kSuccess;
}

ExitCode run_diff(const Arguments& arguments, FileSystem& files, Console& console) {
  constexpr std::size_t kUsualWidth = 120;
  if (arguments.paths.size() + (arguments.training_words ? 1 : 0) < 2 &&
      (arguments.paths.empty() || !files.status(arguments.paths[0]).is_folder())) {
    throw UsageError("diff takes two or more files, or a folder of runs");
  }
  const ComparedRuns runs = compare_runs(store_of(arguments, files, console),
                                         arguments.training_words, compare_options(arguments));
  const bool failed = print_findings(runs.findings, arguments, console.err);
  if (runs.labels.size() < 2) {
    if (!failed) console.err.say("trainargs: error: fewer than two runs were found\n");
    return kFailure;
  }
  if (!arguments.style.quiet) {
    const std::size_t width = line_width();
    write_comparison(runs, arguments.style_for(console.out), width == 0 ? kUsualWidth : width,
                     output_to(console.out));
  }
  return failed || !runs.differences.empty() ? kFailure : kSuccess;
}

}  // namespace trainargs
