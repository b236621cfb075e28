#include <utility>

#include "base/utf8.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "engine/baseline.h"
#include "fs/stand_in.h"
#include "project/settings.h"
#include "report/check_report.h"
#include "report/digest.h"
#include "report/findings.h"

namespace trainargs {
namespace {

CheckRequest request_of(const Arguments& arguments) {
  if (arguments.training_words && (!arguments.paths.empty() || arguments.fix || arguments.diff))
    throw UsageError("a command line after -- goes with neither paths nor fixes");
  if (arguments.diff && arguments.format_was_given)
    throw UsageError("--diff prints a patch, and takes no --format");
  if (arguments.statistics && (arguments.diff || arguments.format_was_given))
    throw UsageError("--statistics goes with neither --diff nor --format");
  if (!arguments.stdin_filename.empty() &&
      (arguments.fix || arguments.update_baseline || arguments.training_words ||
       std::ranges::any_of(arguments.paths, [](const std::string& path) { return path != "-"; }))) {
    throw UsageError(
        "--stdin-filename checks standard input alone, and writes nothing: --diff prints its "
        "fixes");
  }
  const Fixing fixing = arguments.fix ? Fixing::write : Fixing::none;
  return {arguments.target, arguments.rules, arguments.diff ? Fixing::preview : fixing,
          arguments.unsafe_fixes, arguments.hook};
}

void print_patch(const CheckedFile& file, Console& console) {
  std::string failure;
  if (file.revision) {
    console.out.print(redact(fix_patch(file), {file.revision->before}));
  } else {
    FindingWriter(file.sources, file.findings).text(failure, {}, Severity::error);
  }
  console.err.print(redact(std::move(failure), file.sources));
}

void print_files(const std::vector<CheckedFile>& files, const Style& style, Stream& out) {
  const bool is_list = style.format == Format::json || style.format == Format::sarif;
  if (style.format == Format::json) out.say(json_report_head());
  if (style.format == Format::sarif) out.say(sarif_head(TRAINARGS_VERSION));
  bool has_started = false;
  for (const CheckedFile& file : files) {
    std::string text = check_report(file, style);
    if (text.empty()) continue;
    if (is_list) out.say(std::exchange(has_started, true) ? ",\n" : "\n");
    out.print(redact(std::move(text), file.sources));
  }
}

std::vector<std::string> paths_of(const Arguments& arguments) {
  if (!arguments.stdin_filename.empty()) return {arguments.stdin_filename};
  return arguments.paths.empty() && arguments.path_lists.empty() ? std::vector<std::string>{"."}
                                                                 : arguments.paths;
}

CheckReport report_of(const Arguments& arguments, const CheckRequest& request, FileSystem& files,
                      Console& console) {
  if (arguments.training_words) return check_words(files, *arguments.training_words, request);
  std::optional<StandIn> unsaved;
  if (!arguments.stdin_filename.empty())
    unsaved.emplace(files, arguments.stdin_filename, files.read("-", Streams::read));
  Store store = store_of(arguments, unsaved ? *unsaved : files, console);
  store.paths = paths_of(arguments);
  return check_store(store, request);
}

/// Returns what there is to say of it.
std::string apply_baseline(const Arguments& arguments, FileSystem& files, CheckReport& report) {
  const std::vector<std::string> paths = paths_of(arguments);
  std::string baseline = arguments.baseline;
  if (baseline.empty() && !arguments.training_words && !paths.empty())
    baseline =
        Projects(files).of(files.status(paths[0]).is_folder() ? paths[0] + "/" : paths[0]).baseline;
  if (baseline.empty() && arguments.update_baseline)
    throw UsageError("--update-baseline needs --baseline FILE, or `baseline:` in .trainargs.yaml");
  if (baseline.empty()) return {};
  if (arguments.update_baseline) update_baseline(files, baseline, report, paths);
  const std::size_t known = leave_out_known(files, baseline, report);
  return concat("the baseline ", arguments.update_baseline ? "now lists " : "hides ",
                count_of(known, "finding"), "\n");
}

}  // namespace

ExitCode run_check(const Arguments& arguments, FileSystem& files, Console& console) {
  const CheckRequest request = request_of(arguments);
  const Style style = arguments.style_for(console.out);
  CheckReport report = report_of(arguments, request, files, console);
  const std::string of_baseline = apply_baseline(arguments, files, report);
  const bool is_for_people = style.format == Format::text || style.format == Format::concise;
  if (is_for_people && !style.verbose)
    leave_out_unasked_notes(report.files, arguments.rules.selected);
  CheckTally tally;
  for (const CheckedFile& file : report.files) {
    tally.add(CheckTally::of(file));
    if (arguments.diff) print_patch(file, console);
  }
  if (arguments.statistics) {
    Digest digest;
    for (const CheckedFile& file : report.files) digest.add(file.sources, file.findings);
    console.out.say(digest.statistics(Severity::note));
  } else if (!arguments.diff) {
    if (style.format == Format::text && !style.verbose) tell_equal_findings_once(report.files);
    print_files(report.files, style, console.out);
    console.out.say(check_closing(tally, request, style));
  }
  console.out.flush();
  for (const std::string& warning : report.warnings) console.err.say(printable(warning) + "\n");
  if (!style.quiet && !arguments.hook) console.err.say(check_coverage(tally) + of_baseline);
  if (arguments.exit_zero) return kSuccess;
  return tally.errors + tally.fixed > 0 || (arguments.strict && tally.warnings > 0) ? kFailure
                                                                                    : kSuccess;
}

}  // namespace trainargs
