#include "engine/show.h"

#include "migrate/migration.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "project/configs/detect.h"

namespace trainargs {
namespace {

void add_shown_run(const Config& config, const Input& input, const CompareOptions& wanted,
                   ShownFile& shown) {
  MigrateOptions options{.from = wanted.from, .to = wanted.to, .best_effort = true};
  // What a script attached was set too, though the class would not take it back.
  if (config.is_snapshot && config.class_name.starts_with("transformers.")) {
    for (const Entry& entry : config.entries()) {
      if (!entry.key.field() && !is_machine_state(entry.key, config))
        options.keep.emplace(entry.key);
    }
  }
  Migration migration = migrate(config, input.sources, options);
  if (migration.failed()) return shown.findings.append(migration.findings);
  const bool is_written = config.syntax != Syntax::pickle && !config.is_snapshot;
  const bool as_stored = wanted.all || (is_written && wanted.to.empty());
  shown.runs.push_back({config.class_name,
                        config.is_snapshot ? migration.source_releases : ReleaseSet(),
                        config.command && input.configs.size() > 1 ? config.command->script : "",
                        as_stored ? config.root : migration.output, RunSize::of(config)});
}

ShownFile show(FileSystem& files, Input input, const CompareOptions& options) {
  follow_links(files, input, Severity::warning);
  require_configs(input);
  ShownFile shown{input.sources, input.findings};
  PinFinder pins(files);
  for (const Config& config : input.configs)
    add_shown_run(config, input, with_pins(options, pins, input, config), shown);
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

}  // namespace trainargs
