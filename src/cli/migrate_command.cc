#include <algorithm>
#include <utility>

#include "base/utf8.h"
#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/report_file.h"
#include "cli/report_sink.h"
#include "report/findings.h"

namespace trainargs {
namespace {

/// Renders each file on its thread, and prints it in its turn.
class MigrationPrinter {
 public:
  MigrationPrinter(Console& console, std::vector<ReportSink>& sinks, const Arguments& arguments)
      : console_(console),
        sinks_(sinks),
        ignored_(arguments.rules.ignored),
        lists_written_(arguments.exit_on_write) {}

  Delivery conclude(const ConvertedFile& file) {
    std::vector<Outcome> outcomes;
    outcomes.reserve(file.conversions.size());
    for (const Conversion& conversion : file.conversions)
      outcomes.push_back(outcome_of(file.input->sources, conversion));
    std::string passed_over;
    if (outcomes.empty())
      FindingWriter(file.input->sources, file.input->findings).text(passed_over, {});
    return [this, outcomes = std::move(outcomes),
            warning = redact(std::move(passed_over), file.input->sources)] {
      console_.err.print(warning);
      for (const Outcome& outcome : outcomes) deliver(outcome);
    };
  }

  [[nodiscard]] const StatusCounts& counts() const { return counts_; }
  [[nodiscard]] const FateCounts& pickles() const { return pickles_; }
  [[nodiscard]] bool has_failures() const { return has_failures_; }
  [[nodiscard]] const std::vector<std::string>& written() const { return written_; }

 private:
  struct Outcome {
    Status status;
    std::optional<PickleFate> pickle;
    Redacted json{};  // for standard output
    std::array<ReportSink::Part, 2> reports{};
    std::string written_paths{};
  };

  [[nodiscard]] Outcome outcome_of(const Sources& sources, const Conversion& conversion) const {
    Outcome outcome{conversion.status, conversion.pickle};
    Diagnostics told = conversion.findings;
    // An error is why nothing was written, and so is always told.
    std::erase_if(told.all(), [&](const Diagnostic& finding) {
      return finding.severity != Severity::error && std::ranges::count(ignored_, finding.rule) > 0;
    });
    const FileReport report{sources, told, conversion.migration ? &*conversion.migration : nullptr,
                            conversion.output_path, conversion.status};
    for (std::size_t i = 0; i < sinks_.size(); ++i)
      outcome.reports.at(i) = sinks_[i].render(report, conversion.pickle);
    if (conversion.output_path == "-") {
      outcome.json = conversion.json;
    } else if (conversion.status == Status::written && lists_written_) {
      outcome.written_paths = trim(concat(conversion.output_path, " ", conversion.origin_path));
    }
    return outcome;
  }

  void deliver(const Outcome& outcome) {
    ++counts_.at(static_cast<std::size_t>(outcome.status));
    if (outcome.pickle) ++pickles_.at(static_cast<std::size_t>(*outcome.pickle));
    const bool has_failed = is_failure(outcome.status) || outcome.pickle == PickleFate::kept;
    has_failures_ = has_failures_ || has_failed;
    console_.out.print(outcome.json);
    for (std::size_t i = 0; i < sinks_.size(); ++i) sinks_[i].add(outcome.reports.at(i));
    if (!outcome.written_paths.empty()) written_.push_back(outcome.written_paths);
  }

  Console& console_;
  std::vector<ReportSink>& sinks_;
  std::span<const Rule> ignored_;
  bool lists_written_;
  StatusCounts counts_{};
  FateCounts pickles_{};
  bool has_failures_ = false;
  std::vector<std::string> written_;
};

void check_usage_of_replace(const Arguments& a, FileSystem& files, bool many) {
  if (!a.destination.is_beside_input() || a.no_origin) {
    throw UsageError(
        "--replace puts the JSON and its origin file in the pickle's place, so it excludes -o, "
        "--out-dir and --no-origin");
  }
  // The output of another file could take the place of a JSON whose pickle is gone.
  for (const std::string& path : a.paths) {
    if (many && last_part(path, '/') != kPickleName && !is_origin_path(path) &&
        files.status(path).is_file())
      throw UsageError(concat("--replace takes folders and ", kPickleName, ", not ", path));
  }
}

void check_usage(const Arguments& a, FileSystem& files, bool many) {
  const Destination& destination = a.destination;
  if (a.paths.empty() && !a.training_words && a.path_lists.empty())
    throw UsageError("migrate needs a file, a folder, or a command line after --");
  if (a.training_words && !a.paths.empty())
    throw UsageError("give either paths or a command line after --");
  if (!destination.file.empty() && !destination.folder.empty())
    throw UsageError("-o and --out-dir exclude each other");
  if (many && (!destination.file.empty() || std::ranges::count(a.paths, "-") > 0)) {
    throw UsageError(
        "-o and standard input are for one input, and there are several: use --out-dir");
  }
  if (a.replace) check_usage_of_replace(a, files, many);
  if (a.report.empty()) return;
  const FileStatus report = files.status(a.report);
  const auto is_report = [&](const std::string& path) {
    return path == a.report || (report.exists() && report.is_same_as(files.status(path)));
  };
  if (among({kPickleName, kOutputName}, last_part(a.report, '/')) || is_origin_path(a.report) ||
      is_report(destination.file) || is_report(a.fsdp_config) ||
      std::ranges::any_of(a.paths, is_report) || std::ranges::any_of(a.path_lists, is_report)) {
    throw UsageError(std::string(kReportClash));
  }
}

ConvertRequest convert_request(const Arguments& arguments, const std::vector<ReportSink>& sinks) {
  ConvertRequest request{arguments.migrate, arguments.fsdp_config, arguments.destination,
                         arguments.policy,  !arguments.no_origin,  arguments.replace};
  const auto inputs = std::ranges::count_if(arguments.paths, std::not_fn(is_origin_path));
  request.destination.mirrors_whole_paths = inputs != 1 || !arguments.path_lists.empty();
  request.options.in_detail = std::ranges::any_of(sinks, &ReportSink::shows_details);
  return request;
}

/// Whether an earlier `--replace` has left nothing to do.
bool is_replaced_already(const Arguments& a, FileSystem& files) {
  return a.replace && Walk(files, a.paths, a.excludes, Sought::runs).next();
}

ExitCode conclude(const MigrationPrinter& printer, const Arguments& arguments, FileSystem& files,
                  Console& console) {
  console.out.flush();
  if (std::ranges::max(printer.counts()) == 0) {
    if (is_replaced_already(arguments, files)) {
      if (!arguments.style.quiet) console.err.say("no training_args.bin is left\n");
      return kSuccess;
    }
    console.err.say("trainargs: error: no training_args.bin was found\n");
    return kFailure;
  }
  for (const std::string& paths : printer.written())
    console.err.say(concat("to commit it: git add ", printable(paths), "\n"));
  return printer.has_failures() || !printer.written().empty() ? kFailure : kSuccess;
}

}  // namespace

ExitCode run_migrate(const Arguments& arguments, FileSystem& files, Console& console) {
  Walk walk(files, arguments.paths, arguments.excludes, Sought::pickles);
  const bool many = walk.has_several();
  check_usage(arguments, files, many);

  const bool json_on_stdout =
      arguments.destination.file == "-" ||
      (arguments.paths == std::vector<std::string>{"-"} && arguments.destination.is_beside_input());
  Stream& terminal = json_on_stdout ? console.err : console.out;
  Style terminal_style = arguments.style_for(terminal);
  std::optional<ReportFile> report;
  if (has_report_file(arguments)) {
    report.emplace(files, arguments.report);
    terminal_style.format = Format::text;
  }
  std::vector<ReportSink> sinks{ReportSink(terminal, terminal_style, many)};
  if (report) sinks.emplace_back(report->stream(), file_style(arguments), many);

  FileSystem& inputs = report ? report->other_files() : files;
  const Converter converter(inputs, convert_request(arguments, sinks), arguments.paths);
  MigrationPrinter printer(console, sinks, arguments);
  if (arguments.training_words) {
    printer.conclude(converter.convert_words(*arguments.training_words))();
  } else {
    run_batch(walk, arguments, console,
              [&](const Found& found) { return printer.conclude(converter.convert_path(found)); });
  }
  for (ReportSink& sink : sinks)
    sink.finish(printer.counts(),
                arguments.replace ? std::optional(printer.pickles()) : std::nullopt);
  if (report) report->commit();
  return conclude(printer, arguments, files, console);
}

}  // namespace trainargs
