#include "run/prefixes.h"

#include <unordered_map>

#include "catalog/fsdp_keys.h"
#include "run/fsdp_run.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

/// true agrees with "true", and "A" with ["A"].
bool agree(const Entry& left, const Entry& right) {
  if (left.value == right.value) return true;
  const std::optional<FsdpKey> key = find_fsdp_key(left.key);
  const std::optional<Value> meaning = key ? fsdp_meaning(*key, left.value) : std::nullopt;
  return meaning && meaning == fsdp_meaning(*key, right.value);
}

}  // namespace

Stripped strip_prefixes(const Mapping& config) {
  Stripped stripped;
  std::unordered_map<std::string_view, const Entry*> seen;
  for (const Entry& entry : config) {
    const std::string_view name = without_prefix(entry.key);
    const auto [first, is_new] = seen.emplace(name, &entry);
    if (is_new) {
      stripped.config.push_back({std::string(name), entry.value, entry.key_span});
    } else if (name == entry.key) {
      stripped.twins.push_back({first->second, &entry, agree(*first->second, entry)});
    } else {
      stripped.twins.push_back({&entry, first->second, agree(*first->second, entry)});
    }
  }
  return stripped;
}

void report_clash(const Twins& twins, std::string_view parent, Diagnostics& findings) {
  findings
      .error(Rule::prefix_clash, dotted(parent, twins.prefixed->key), twins.prefixed->key_span,
             concat("`", twins.prefixed->key, "` is ", brief(twins.prefixed->value), " but `",
                    twins.bare->key, "` is ", brief(twins.bare->value)))
      .with_help("they are one setting: delete the one that you do not mean");
}

}  // namespace trainargs
