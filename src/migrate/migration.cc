#include "migrate/migration.h"

#include <array>

#include "migrate/draft.h"
#include "value/text.h"

namespace trainargs {
namespace {

void write_whole(Draft& draft) {
  for (const Entry& entry : draft.config.entries()) take_own_key(draft, entry);
  for (const Entry& given : draft.options.set) {
    if (draft.config.root.find(given.key)) continue;
    draft.own.push_back(given);
    draft.record({{}, given.key, Action::added, nullptr, &given.value});
  }
  draft.result.output = std::move(draft.own);
  draft.findings.add(draft.options.to ? Severity::warning : Severity::note,
                     Rule::not_training_arguments, {}, {},
                     concat("this ", draft.config.class_name,
                            " is not Trainer arguments, and has no schema or release: ",
                            "it is written whole, less machine state and secrets"));
}

}  // namespace

std::string_view name_of(Action action) {
  constexpr std::array<std::string_view, 9> kNames{"kept",    "renamed",     "converted",
                                                   "default", "derived",     "runtime",
                                                   "secret",  "unsupported", "added"};
  return kNames.at(static_cast<std::size_t>(action));
}

Migration migrate(const Config& config, const Sources& sources, const MigrateOptions& options,
                  const std::optional<Sibling>& sibling) {
  Migration result;
  result.class_name = config.class_name;
  if (config.dialect == Dialect::foreign) {
    result.findings.error(
        Rule::not_training_arguments, {}, {},
        config.root.mapping()
            ? "the file holds neither Trainer arguments nor FSDP settings"
            : concat("the file holds ",
                     config.root.gap() ? config.root.gap()->label : kind_name(config.root),
                     ", not a mapping of arguments"));
    return result;
  }
  constexpr std::size_t kRoomForNested = 16;
  result.changes.reserve(config.entries().size() + kRoomForNested);
  Draft draft(config, options, result);
  if (config.dialect == Dialect::plain) {
    write_whole(draft);
    return result;
  }
  if (config.is_snapshot) result.machine = machine_of(config.root);
  choose_releases(draft, sibling);
  for (const auto stage : {take_in, inline_deepspeed, carry_fsdp, apply_steps,
                           align_deepspeed_batch_size, fit_to_target, select_keys, assemble}) {
    stage(draft);
  }
  if (!options.resolve) validate(draft, sources);
  for (Diagnostic& finding : result.findings.all()) {
    if (options.best_effort && finding.severity == Severity::error)
      finding.severity = Severity::warning;
  }
  return result;
}

}  // namespace trainargs
