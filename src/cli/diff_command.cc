#include <deque>

#include "cli/commands.h"
#include "cli/load.h"
#include "compare/compare.h"
#include "report/comparison_report.h"
#include "report/findings.h"

namespace trainargs {
namespace {

/// False, after a message, if the input holds no run.
bool is_comparable(Input& input, const Arguments& arguments, Console& console) {
  follow_links(input, Severity::warning);
  if (input.readable && (input.configs.empty() || input.configs[0].dialect == Dialect::foreign)) {
    input.findings.error(Rule::not_training_arguments, {}, {},
                         "the file holds neither Trainer arguments nor FSDP settings");
  }
  std::string messages;
  FindingWriter(input.sources, input.findings)
      .text(messages, arguments.style_for(console.err),
            arguments.style.quiet ? Severity::error : Severity::warning);
  console.err << messages;
  return !input.findings.has_errors();
}

std::vector<Run> resolve_runs(const std::deque<Input>& inputs, Release release, bool all) {
  std::vector<Run> runs;
  for (const Input& input : inputs) {
    for (const Config& config : input.configs)
      runs.push_back(resolve_run(config, input.sources, release, all));
  }
  return runs;
}

}  // namespace

ExitCode run_diff(const Arguments& arguments, Console& console) {
  if (arguments.paths.size() + (arguments.training_words ? 1 : 0) < 2 &&
      (arguments.paths.empty() || !disk::is_folder(arguments.paths[0]))) {
    throw UsageError("diff takes two or more files, or a folder of runs");
  }
  std::deque<Input> inputs;
  bool failed = false;
  const auto take = [&](Input input) {
    if (is_comparable(input, arguments, console)) {
      inputs.push_back(std::move(input));
    } else {
      failed = true;
    }
  };
  for (const std::string& path : arguments.paths) {
    // A folder's JSON stands for its run only where the pickle is gone.
    Walk walk({path}, arguments.excludes,
              [](const std::string& folder, const disk::FolderEntry& entry) {
                return entry.is_folder || entry.name == kPickleName ||
                       (entry.name == kOutputName && !disk::exists(concat(folder, kPickleName)));
              });
    while (const std::optional<Found> found = walk.next()) take(load(*found));
  }
  if (arguments.training_words) take(read_command_words(*arguments.training_words));

  std::vector<const Config*> configs;
  std::vector<std::string> labels;
  for (const Input& input : inputs) {
    for (std::size_t i = 0; i < input.configs.size(); ++i) {
      configs.push_back(&input.configs[i]);
      labels.push_back(concat(input.sources[0].path,
                              input.configs.size() > 1 ? concat("#", std::to_string(i + 1)) : ""));
    }
  }
  if (configs.size() < 2) {
    if (!failed) console.err << "trainargs: error: fewer than two runs were found\n";
    return kFailure;
  }
  // A written config names no release, so it gets the reading that is nearest to the others.
  const std::optional<Release> given = arguments.migrate.to;
  Release release;
  std::vector<Run> runs;
  for (const Release candidate : given ? ReleaseSet::of(*given) : common_releases(configs)) {
    std::vector<Run> resolved = resolve_runs(inputs, candidate, arguments.all);
    if (!runs.empty() && differences(resolved).size() >= differences(runs).size()) continue;
    runs = std::move(resolved);
    release = candidate;
  }
  const std::vector<Difference> rows = differences(runs);
  if (!arguments.style.quiet)
    console.out << comparison_report(labels, rows, release, arguments.style_for(console.out));
  return failed || !rows.empty() ? kFailure : kSuccess;
}

}  // namespace trainargs
