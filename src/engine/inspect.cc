#include "engine/inspect.h"

#include <deque>

#include "compare/trainers.h"
#include "engine/links.h"
#include "engine/load.h"
#include "migrate/migration.h"
#include "run/detect.h"

namespace trainargs {
namespace {

void add_shown_run(const Config& config, const Input& input, const CompareOptions& wanted,
                   ShownFile& shown) {
  MigrateOptions options{.from = wanted.from, .to = wanted.to, .best_effort = true};
  // What a script attached was set too, though the class would not take it back.
  if (config.is_snapshot && config.class_name.starts_with("transformers.")) {
    for (const Entry& entry : config.entries()) {
      if (!find_field(entry.key) && !is_machine_state(entry.key, config))
        options.keep.insert(entry.key);
    }
  }
  Migration migration = migrate(config, input.sources, options);
  if (migration.failed()) return shown.findings.append(migration.findings);
  const bool is_written = config.syntax != Syntax::pickle && !config.is_snapshot;
  const bool as_stored = wanted.all || (is_written && wanted.to.empty());
  shown.runs.push_back({config.class_name,
                        config.is_snapshot ? migration.source_releases : ReleaseSet(),
                        config.command && input.configs.size() > 1 ? config.command->script : "",
                        as_stored ? config.root : migration.output});
}

ShownFile show(FileSystem& files, Input input, const CompareOptions& options) {
  follow_links(files, input, Severity::warning);
  require_configs(input);
  ShownFile shown{input.sources, input.findings};
  for (const Config& config : input.configs) add_shown_run(config, input, options, shown);
  return shown;
}

}  // namespace

ShownFile show_path(FileSystem& files, std::string path, const CompareOptions& options) {
  if (files.status(path).is_folder()) {
    const bool only_json = !files.status(concat(path, "/", kPickleName)).exists() &&
                           files.status(concat(path, "/", kOutputName)).exists();
    path += concat("/", only_json ? kOutputName : kPickleName);
  }
  return show(files, load_run(files, {path}), options);
}

ShownFile show_words(FileSystem& files, const std::vector<std::string>& words,
                     const CompareOptions& options) {
  return show(files, read_command_words(words), options);
}

ComparedRuns compare_runs(FileSystem& files, const std::vector<std::string>& paths,
                          const std::vector<std::string>& excludes,
                          const std::optional<std::vector<std::string>>& words,
                          const CompareOptions& options) {
  ComparedRuns result;
  std::deque<Config> configs;
  const auto take = [&](Input input) {
    follow_links(files, input, Severity::warning);
    if (input.readable && (input.configs.empty() || input.configs[0].dialect == Dialect::foreign)) {
      input.findings.error(Rule::not_training_arguments, {}, {},
                           "the file holds neither Trainer arguments nor FSDP settings");
    }
    for (const Source& source : input.sources) {
      if (!source.secrets.values.empty()) result.with_secrets.push_back(source);
    }
    const std::size_t count = input.findings.has_errors() ? 0 : input.configs.size();
    for (std::size_t i = 0; i < count; ++i) {
      configs.push_back(std::move(input.configs[i]));
      result.labels.push_back(
          concat(input.sources[0].path, count > 1 ? concat("#", std::to_string(i + 1)) : ""));
    }
    if (!input.findings.all().empty())
      result.findings.emplace_back(std::move(input.sources), std::move(input.findings));
  };
  for (const std::string& path : paths) {
    if (is_origin_path(path)) continue;  // a pattern such as *.json brings it along
    Walk walk(files, {path}, excludes, Sought::runs);
    while (const std::optional<Found> found = walk.next()) take(load_run(files, *found));
  }
  if (words) take(read_command_words(*words));
  std::vector<const Config*> all;
  all.reserve(configs.size());
  for (const Config& config : configs) all.push_back(&config);
  if (all.size() >= 2) result.comparison = compare(all, options);
  if (all.size() != 2) return result;
  if (Diagnostics changes = compare_trainers(configs[0], configs[1]); !changes.all().empty())
    result.findings.emplace_back(Sources{{result.labels[1]}}, std::move(changes));
  return result;
}

}  // namespace trainargs
