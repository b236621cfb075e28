#include "catalog/fsdp_keys.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/fields.h"

namespace trainargs {
namespace {

std::string_view text_for(std::span<const Spelling> spellings, Release release) {
  for (const Spelling& spelled : spellings) {
    if (spelled.releases.contains(release)) return spelled.text;
  }
  return {};
}

}  // namespace

std::string_view without_prefix(std::string_view name) {
  return name.starts_with(kFsdpPrefix) ? name.substr(kFsdpPrefix.size()) : name;
}

std::optional<FsdpKey> find_fsdp_key(std::string_view name) {
  const std::string_view bare = without_prefix(name);
  if (bare.empty()) return std::nullopt;
  for (const FsdpKey key : kAllFsdpKeys) {
    const FsdpKeyInfo& known = info(key);
    if (bare == known.name || bare == known.accelerate || among(known.mistaken, bare) ||
        is_trainer_spelling(key, name)) {
      return key;
    }
  }
  return std::nullopt;
}

std::string_view trainer_spelling(FsdpKey key, Release release) {
  return text_for(info(key).trainer, release);
}

ReleaseSet releases_reading(FsdpKey key) {
  ReleaseSet releases;
  for (const Spelling& spelled : info(key).trainer) releases = releases | spelled.releases;
  return releases;
}

bool is_trainer_spelling(FsdpKey key, std::string_view name) {
  return std::ranges::any_of(info(key).trainer, [&](const Spelling& spelled) {
    return without_prefix(spelled.text) == without_prefix(name);
  });
}

std::string_view spelling(FsdpKey key, FsdpReader reader, Release release) {
  if (reader == FsdpReader::trainer) return trainer_spelling(key, release);
  return reader == FsdpReader::accelerate ? info(key).accelerate : info(key).axolotl;
}

Value trainer_default(FsdpKey key, Release release) {
  return parse_constant(text_for(info(key).defaults_json, release));
}

}  // namespace trainargs
