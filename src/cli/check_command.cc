#include <utility>

#include "base/utf8.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "report/check_report.h"
#include "report/findings.h"

namespace trainargs {
namespace {

CheckRequest request_of(const Arguments& arguments) {
  if (arguments.training_words && (!arguments.paths.empty() || arguments.fix || arguments.diff))
    throw UsageError("a command line after -- goes with neither paths nor fixes");
  if (arguments.diff && arguments.format_was_given)
    throw UsageError("--diff prints a patch, and takes no --format");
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

CheckReport report_of(const Arguments& arguments, const CheckRequest& request, FileSystem& files,
                      Console& console) {
  if (arguments.training_words) return check_words(files, *arguments.training_words, request);
  Store store = store_of(arguments, files, console);
  if (store.paths.empty() && arguments.path_lists.empty()) store.paths = {"."};
  return check_store(store, request);
}

}  // namespace

ExitCode run_check(const Arguments& arguments, FileSystem& files, Console& console) {
  const CheckRequest request = request_of(arguments);
  const Style style = arguments.style_for(console.out);
  const CheckReport report = report_of(arguments, request, files, console);
  CheckTally tally;
  for (const CheckedFile& file : report.files) {
    tally.add(CheckTally::of(file));
    if (arguments.diff) print_patch(file, console);
  }
  if (!arguments.diff) {
    print_files(report.files, style, console.out);
    console.out.say(check_closing(tally, request, style));
  }
  console.out.flush();
  for (const std::string& warning : report.warnings) console.err.say(printable(warning) + "\n");
  if (!style.quiet && !arguments.hook) console.err.say(check_coverage(tally));
  return tally.errors + tally.fixed > 0 || (arguments.strict && tally.warnings > 0) ? kFailure
                                                                                    : kSuccess;
}

}  // namespace trainargs
