#include "migrate/migration.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "migrate/devices/devices.h"
#include "migrate/draft.h"
#include "migrate/values/attached.h"
#include "migrate/values/expansion_defaults.h"

namespace trainargs {
namespace {

void write_whole(Draft& draft) {
  for (const Entry& entry : draft.config.entries()) take_own_key(draft, entry);
  apply_overrides(draft);
  apply_nested_settings(draft);
  move_to_devices(draft);
  draft.result.output = std::move(draft.own);
  draft.findings.add(draft.options.to.empty() ? Severity::note : Severity::warning,
                     Rule::not_training_arguments, {}, {},
                     concat("this ", draft.config.class_name,
                            " is not Trainer arguments, and has no schema or release: ",
                            "it is written whole, less machine state and secrets"));
}

/// Adds the libraries that have nothing to do with the class, if they were given by name.
void add_named_libraries(const Stack& given, Stack& libraries) {
  for (const Library library : kAllLibraries) {
    if (library != Library::transformers && given.names(library) && !libraries.has(library))
      libraries.set(library, given[library]);
  }
}

void describe_devices(const Draft& draft) {
  const Config& config = draft.config;
  Migration& result = draft.result;
  if (!config.is_snapshot) result.machine.devices = devices_of(config);
  const bool needs_batch = draft.options.in_detail || !config.is_snapshot;
  const std::optional<BatchSize> batch =
      needs_batch ? batch_size_of(config, result.machine.devices) : std::nullopt;
  result.machine.effective_batch_size = batch ? std::optional(batch->effective()) : std::nullopt;
  // The count must not give the output a wrong batch size: a launcher's parallelism is not in it.
  const bool output_tells_all =
      config.is_snapshot || (batch && batch->sharing == sharing_of(config.root, Config()));
  if (output_tells_all)
    result.origin.devices = draft.options.devices ? draft.options.devices : result.machine.devices;
}

void describe_origin(Draft& draft) {
  Migration& result = draft.result;
  Origin& origin = result.origin;
  const Config& config = draft.config;
  origin.class_name = result.target_class.empty() ? result.class_name : result.target_class;
  origin.of_snapshot = config.is_snapshot;
  const bool stays = config.origin && config.is_snapshot && !draft.is_moving();
  origin.source = stays ? config.origin->source : draft.result.source_releases;
  origin.target = draft.targets;
  origin.source_libraries = stays ? config.origin->source_libraries : result.source_libraries;
  origin.target_libraries = result.target_libraries;
  // The file was edited for another release, and so is no snapshot any more.
  if (!config.origin || config.is_snapshot) return;
  for (const Entry& entry : config.origin->attached) {
    if (!config.root.find(entry.key)) attach(draft, entry, entry.value);
  }
}

}  // namespace

std::string_view name_of(Action action) {
  constexpr std::array<std::string_view, 10> kNames{
      "kept",    "renamed", "converted", "attached",    "default",
      "derived", "runtime", "secret",    "unsupported", "added"};
  return kNames.at(static_cast<std::size_t>(action));
}

void draft_output(Draft& draft) {
  constexpr std::size_t kUsualBesidesFields = 16;
  draft.result.changes.reserve(kUsualBesidesFields);
  if (!draft.has_release()) return write_whole(draft);
  if (draft.config.is_snapshot) draft.result.machine = machine_of(draft.config);
  for (const auto stage :
       {choose_releases, choose_class, take_in, apply_overrides, carry_subclass, take_new_defaults,
        inline_deepspeed, carry_fsdp, apply_steps, align_deepspeed_batch_size, fit_to_target,
        apply_nested_settings, move_to_devices, compensate_for_trainer, select_keys, assemble}) {
    stage(draft);
  }
}

Migration migrate(const Config& config, const Sources& sources, const MigrateOptions& options) {
  Migration result;
  result.class_name = config.class_name;
  if (config.dialect == Dialect::foreign || config.dialect == Dialect::deepspeed) {
    result.findings.error(
        Rule::not_training_arguments, {}, {},
        config.root.mapping()
            ? "the file holds neither Trainer arguments nor FSDP settings"
            : concat("the file holds ",
                     config.root.unknown() ? config.root.unknown()->label : kind_name(config.root),
                     ", not a mapping of arguments"));
    return result;
  }
  Draft draft(with_expansion_defaults(config, sources, options, result), options, result);
  draft_output(draft);
  if (draft.has_release()) validate(draft, sources);
  add_named_libraries(options.from, result.source_libraries);
  add_named_libraries(options.to, result.target_libraries);
  report_trainer_changes(draft);
  describe_devices(draft);
  describe_origin(draft);
  list_losses(draft);
  for (Diagnostic& finding : result.findings.all()) {
    if (options.best_effort && finding.severity == Severity::error)
      finding.severity = Severity::warning;
  }
  return result;
}

}  // namespace trainargs
