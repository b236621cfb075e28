#include "model/prefixes.h"

#include <unordered_map>
#include <utility>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/fsdp_keys.h"
#include "model/launch/fsdp_run.h"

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

std::vector<Twins> find_twins(const Mapping& config) {
  std::vector<Twins> twins;
  std::unordered_map<std::string_view, const Entry*> seen;
  for (const Entry& entry : config) {
    const std::string_view name = without_prefix(entry.key);
    const auto [first, is_new] = seen.emplace(name, &entry);
    if (is_new) continue;
    Twins& pair = twins.emplace_back(Twins{first->second, &entry, agree(*first->second, entry)});
    if (name != entry.key) std::swap(pair.prefixed, pair.bare);
  }
  return twins;
}

std::string describe_clash(const Twins& twins) {
  return concat("`", twins.prefixed->key, "` is ", brief(twins.prefixed->value), " but `",
                twins.bare->key, "` is ", brief(twins.bare->value));
}

void report_clash(const Twins& twins, std::string_view parent, Diagnostics& findings) {
  findings
      .error(Rule::prefix_clash, dotted(parent, twins.prefixed->key), twins.prefixed->key_span,
             describe_clash(twins))
      .with_help(std::string(kClashHelp));
}

}  // namespace trainargs
