#include "engine/show.h"

#include "migrate/migration.h"
#include "model/runs/links.h"
#include "model/runs/load.h"

namespace trainargs {
namespace {

/// A script's own flags are shown as `migrate` writes them, not as the numbers that they look like.
Value as_stored(const Config& config, const Migration& migration) {
  Value settings = config.root;
  if (!config.command) return settings;
  for (Entry& entry : *settings.mapping()) {
    const Value* written = migration.output.find(entry.key);
    if (written && !entry.key.field() && !holds_unknown(entry.value)) entry.value = *written;
  }
  return settings;
}

void add_shown_run(const Config& config, const Input& input, const CompareOptions& wanted,
                   ShownFile& shown) {
  const MigrateOptions options{.from = wanted.from, .to = wanted.to, .best_effort = true};
  Migration migration = migrate(config, input.sources, options);
  if (migration.failed()) return shown.findings.append(migration.findings);
  const bool is_written = config.syntax != Syntax::pickle && !config.is_snapshot;
  const bool shows_input = wanted.all || (is_written && wanted.to.empty());
  // What a script attached was set too, though the class would not take it back.
  for (const Entry& entry : migration.origin.attached) migration.output.mapping()->push_back(entry);
  shown.runs.push_back(
      {config.class_name, config.is_snapshot ? migration.source_releases : ReleaseSet(),
       config.command && input.configs.size() > 1 ? config.command->script : "",
       shows_input ? as_stored(config, migration) : migration.output, RunSize::of(config)});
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
