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

/// Renders each file on its thread, and prints it in its turn.
class Printer {
 public:
  Printer(Checker& checker, const Style& style, bool as_patch, Console& console)
      : checker_(checker), style_(style), as_patch_(as_patch), console_(console) {}

  Delivery conclude(std::optional<CheckedFile> file) {
    if (!file) return [] {};
    if (!file->findings.all().empty()) checker_.rules_for(file->sources).grade(file->findings);
    std::string text = as_patch_ ? fix_patch(*file) : check_report(*file, style_);
    std::string failure;
    if (as_patch_ && text.empty())
      FindingWriter(file->sources, file->findings).text(failure, {}, Severity::error);
    return [this, text = redact(std::move(text), file->sources),
            failure = redact(std::move(failure), file->sources), counts = CheckTally::of(*file)] {
      const bool is_list = style_.format == Format::json || style_.format == Format::sarif;
      if (is_list && !text.empty()) console_.out.say(std::exchange(started_, true) ? ",\n" : "\n");
      console_.out.print(text);
      console_.err.print(failure);
      tally_.add(counts);
    };
  }

  [[nodiscard]] const CheckTally& tally() const { return tally_; }

 private:
  Checker& checker_;
  Style style_;
  bool as_patch_;
  Console& console_;
  CheckTally tally_;
  bool started_ = false;
};

}  // namespace

ExitCode run_check(const Arguments& arguments, FileSystem& files, Console& console) {
  const CheckRequest request = request_of(arguments);
  const Style style = arguments.style_for(console.out);
  Checker checker(files, request);
  const bool everything = arguments.paths.empty() && arguments.path_lists.empty();
  Walk walk = checker.walk(everything ? std::vector<std::string>{"."} : arguments.paths,
                           arguments.excludes);
  if (style.format == Format::json) console.out.say(json_report_head());
  if (style.format == Format::sarif) console.out.say(sarif_head(TRAINARGS_VERSION));

  Printer printer(checker, style, arguments.diff, console);
  if (arguments.training_words) {
    printer.conclude(checker.check_words(*arguments.training_words))();
  } else {
    run_batch(files, walk, arguments, console,
              [&](const Found& found) { return printer.conclude(checker.check_path(found)); });
  }
  for (CheckedFile& file : checker.fixed_links()) printer.conclude(std::move(file))();
  for (CheckedFile& file : checker.pin_files()) printer.conclude(std::move(file))();
  const CheckTally& tally = printer.tally();
  if (!arguments.diff) console.out.say(check_closing(tally, request, style));
  console.out.flush();
  for (const std::string& warning : checker.warnings()) console.err.say(printable(warning) + "\n");
  if (!style.quiet && !arguments.hook) console.err.say(check_coverage(tally));
  return tally.errors + tally.fixed > 0 || (arguments.strict && tally.warnings > 0) ? kFailure
                                                                                    : kSuccess;
}

}  // namespace trainargs
