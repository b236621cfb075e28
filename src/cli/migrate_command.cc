#include <fcntl.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/output_place.h"
#include "value/json_text.h"
#include "value/utf8.h"

namespace trainargs {
namespace {

/// One place that the report goes to.
class Sink {
 public:
  Sink(Stream& stream, const Style& style, bool many)
      : stream_(stream), style_(style), many_(many) {
    if (style.format == Format::json) stream_ << json_report_head();
  }

  [[nodiscard]] std::string render(const FileReport& report) const {
    std::string text;
    if (style_.format == Format::json) {
      write_json_report(text, report);
    } else if (style_.format == Format::markdown) {
      write_markdown_report(text, report, style_);
    } else {
      write_text_report(text, report, style_, many_);
    }
    return text;
  }

  void add(std::string_view text, Status status) {
    if (style_.format == Format::json) stream_ << (std::exchange(started_, true) ? ",\n" : "\n");
    if (style_.format == Format::text && is_failure(status)) {
      failures_ += text;
    } else {
      stream_ << text;
    }
  }

  void finish(const StatusCounts& counts) {
    if (style_.format == Format::json) {
      stream_ << json_report_tail(summary_value(counts));
      return;
    }
    stream_ << failures_;
    if (many_ && !style_.quiet) stream_ << summary_text(counts);
  }

 private:
  Stream& stream_;
  Style style_;
  bool many_;
  bool started_ = false;
  std::string failures_;
};

struct Outcome {
  Status status;
  std::string json;  // for standard output
  std::array<std::string, 2> reports;
  std::string written_path;
};

class Migrator {
 public:
  Migrator(const Arguments& arguments, Console& console, std::vector<Sink>& sinks)
      : arguments_(arguments), console_(console), sinks_(sinks), places_(arguments) {}

  Delivery work(const Found& found, Input input) {
    link(input);
    std::vector<Outcome> outcomes;
    if (input.readable && input.configs.empty()) {
      input.findings.error(Rule::not_training_arguments, {}, {},
                           "no command in this script passes Trainer arguments");
    } else if (input.configs.size() > 1 && !arguments_.output.empty()) {
      input.findings
          .error(Rule::output_conflict, {}, {},
                 concat("the script has ", count_of(input.configs.size(), "training command"),
                        ", and -o takes one"))
          .with_help("without `-o`, each gets a numbered file");
    }
    if (input.findings.has_errors()) {
      outcomes.push_back(conclude({input.sources, input.findings, nullptr, {}, Status::failed}));
    } else {
      for (std::size_t i = 0; i < input.configs.size(); ++i)
        outcomes.push_back(convert(found, input, i));
    }
    return [this, outcomes = std::move(outcomes)] {
      for (const Outcome& outcome : outcomes) deliver(outcome);
    };
  }

  [[nodiscard]] const StatusCounts& counts() const { return counts_; }
  [[nodiscard]] const std::vector<std::string>& written() const { return written_; }

 private:
  void link(Input& input) const {
    if (!input.readable) return;
    const MigrateOptions& options = arguments_.migrate;
    if (!arguments_.fsdp_config.empty()) {
      attach_fsdp_config(input, arguments_.fsdp_config);
    } else if (std::ranges::count(options.drop, "fsdp_config") == 0 &&
               !find_entry(options.set, "fsdp_config")) {
      follow_links(input, options.best_effort ? Severity::warning : Severity::error);
    }
  }

  Outcome convert(const Found& found, const Input& input, std::size_t index) const {
    const Config& config = input.configs[index];
    Migration migration =
        migrate(config, input.sources, arguments_.migrate,
                arguments_.migrate.from ? std::nullopt : sibling_release(found, config));
    Diagnostics& findings = migration.findings;
    findings.all().insert(findings.all().begin(), input.findings.all().begin(),
                          input.findings.all().end());
    if (config.command && config.command->launch_config) {
      findings
          .note(Rule::launcher_setting, {}, config.command->launch_config->span,
                "what this launch config sets is not in the output")
          .with_help("keep launching with it, or merge its FSDP settings in with `--fsdp-config`");
    }
    if (migration.failed())
      return conclude({input.sources, findings, &migration, {}, Status::failed});
    const std::string path = places_.path_for(found, input.configs.size() > 1 ? index + 1 : 0);
    std::string json = json_document(migration.output);
    const Status status =
        path == "-" ? Status::written : places_.put(path, json, found, input.sources, findings);
    Outcome outcome = conclude({input.sources, findings, &migration, path, status});
    if (path == "-") {
      outcome.json = std::move(json);
    } else if (status == Status::written && arguments_.exit_on_write) {
      outcome.written_path = path;
    }
    return outcome;
  }

  [[nodiscard]] Outcome conclude(const FileReport& report) const {
    Outcome outcome{report.status, {}, {}, {}};
    for (std::size_t i = 0; i < sinks_.size(); ++i)
      outcome.reports.at(i) = sinks_[i].render(report);
    return outcome;
  }

  void deliver(const Outcome& outcome) {
    ++counts_.at(static_cast<std::size_t>(outcome.status));
    console_.out << outcome.json;
    for (std::size_t i = 0; i < sinks_.size(); ++i)
      sinks_[i].add(outcome.reports.at(i), outcome.status);
    if (!outcome.written_path.empty()) written_.push_back(outcome.written_path);
  }

  const Arguments& arguments_;
  Console& console_;
  std::vector<Sink>& sinks_;
  OutputPlaces places_;
  StatusCounts counts_{};
  std::vector<std::string> written_;
};

void check_usage(const Arguments& a, bool many) {
  if (a.paths.empty() && !a.training_words && !a.paths_from_list)
    throw UsageError("migrate needs a file, a folder, or a command line after --");
  if (a.training_words && !a.paths.empty())
    throw UsageError("give either paths or a command line after --");
  if (!a.output.empty() && !a.out_dir.empty())
    throw UsageError("-o and --out-dir exclude each other");
  if (a.migrate.minimal && a.migrate.full)
    throw UsageError("--minimal and --full exclude each other");
  if (many && (!a.output.empty() || std::ranges::count(a.paths, "-") > 0)) {
    throw UsageError(
        "-o and standard input are for one input, and there are several: use --out-dir");
  }
  const auto is_report = [&](const std::string& path) {
    return path == a.report || disk::is_same_file(a.report, path);
  };
  if (!a.report.empty() &&
      (among({kPickleName, kOutputName}, last_part(a.report, '/')) || is_report(a.output) ||
       is_report(a.fsdp_config) || std::ranges::any_of(a.paths, is_report))) {
    throw UsageError("--report must not name an input or an output");
  }
}

Style file_style(const Arguments& arguments) {
  Style style{arguments.style.format, false, arguments.style.verbose};
  if (!arguments.format_was_given && arguments.report.ends_with(".json"))
    style.format = Format::json;
  if (!arguments.format_was_given && arguments.report.ends_with(".md"))
    style.format = Format::markdown;
  return style;
}

}  // namespace

ExitCode run_migrate(const Arguments& arguments, Console& console) {
  Walk walk(arguments.paths, arguments.excludes,
            [](const std::string&, const disk::FolderEntry& entry) {
              return entry.is_folder || entry.name == kPickleName;
            });
  const bool many = walk.has_several();
  check_usage(arguments, many);

  const bool json_on_stdout =
      arguments.output == "-" || (arguments.paths == std::vector<std::string>{"-"} &&
                                  arguments.output.empty() && arguments.out_dir.empty());
  Stream& screen = json_on_stdout ? console.err : console.out;
  Style screen_style = arguments.style_for(screen);
  std::optional<Stream> file;
  if (!arguments.report.empty() && arguments.report != "-") {
    const int descriptor =
        ::open(arguments.report.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (descriptor < 0)
      throw std::system_error(errno, std::generic_category(),
                              concat("cannot write the report ", arguments.report));
    file.emplace(descriptor);
    screen_style.format = Format::text;
  }
  std::vector<Sink> sinks{Sink(screen, screen_style, many)};
  if (file) sinks.emplace_back(*file, file_style(arguments), many);

  Migrator migrator(arguments, console, sinks);
  if (arguments.training_words) {
    migrator.work({""}, read_command_words(*arguments.training_words))();
  } else {
    run_batch(walk, arguments, console,
              [&](const Found& found) { return migrator.work(found, load(found)); });
  }
  const StatusCounts& counts = migrator.counts();
  for (Sink& sink : sinks) sink.finish(counts);
  if (file && !file->flush())
    throw std::runtime_error(concat("cannot write the report ", arguments.report));
  console.out.flush();
  if (std::ranges::max(counts) == 0) {
    console.err << "trainargs: error: no training_args.bin was found\n";
    return kFailure;
  }
  for (const std::string& path : migrator.written())
    console.err << "to commit it: git add " << printable(path) << "\n";
  const std::size_t failures = counts[static_cast<std::size_t>(Status::conflict)] +
                               counts[static_cast<std::size_t>(Status::failed)];
  return failures > 0 || !migrator.written().empty() ? kFailure : kSuccess;
}

}  // namespace trainargs
