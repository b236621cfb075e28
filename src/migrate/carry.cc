#include "migrate/carry.h"

#include <algorithm>

#include "migrate/draft.h"
#include "migrate/values/own_types.h"

namespace trainargs {

CarriedRun carry(const Config& config, const Stack& to, const Stack& from, CarryExtras extras) {
  const MigrateOptions options{
      .from = from, .to = to, .in_detail = extras.keys || extras.machine_state};
  Migration migration;
  Draft draft(config, options, migration);
  draft_output(draft);

  CarriedRun run;
  Mapping& settings = *run.settings.mapping();
  if (draft.has_release()) {
    settings.reserve(fields_of(draft.target).size() + draft.besides_fields.size());
    const Settings constructed = draft.constructed(draft.target, draft.wanted);
    for (const Field field : fields_of(draft.target)) {
      if (!is_alias(field, draft.target)) settings.push_back({field, *constructed[field]});
    }
  }
  // A snapshot's attributes have no order that its JSON would keep.
  if (config.is_snapshot) {
    std::ranges::stable_sort(draft.besides_fields, {},
                             [](const auto& setting) { return setting.first; });
  }
  const bool may_be_of_flags = config.command || (config.origin && !config.origin->of_snapshot);
  for (const auto& [key, value] : draft.besides_fields)
    settings.push_back({std::string(key), may_be_of_flags ? as_compared(*value) : *value});
  merge_duplicates(settings);
  if (extras.keys) {
    for (const Entry& entry : *migration.output.mapping()) run.minimal_keys.emplace(entry.key);
  }
  for (const Change& change : migration.changes) {
    if (extras.keys && change.parent.empty() && !change.after) run.omitted_keys.emplace(change.key);
    if (extras.machine_state && change.action == Action::runtime)
      run.machine_state.push_back({dotted(change.parent, change.key), *change.before});
  }
  return run;
}

}  // namespace trainargs
