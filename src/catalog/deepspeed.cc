#include "catalog/deepspeed.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {

const DeepSpeedKey* find_deepspeed_key(std::string_view path, std::span<const DeepSpeedKey> table) {
  const auto found = std::ranges::lower_bound(table, path, {}, &DeepSpeedKey::path);
  return found == table.end() || found->path != path ? nullptr : &*found;
}

std::vector<const DeepSpeedKey*> keys_inside(std::string_view block,
                                             std::span<const DeepSpeedKey> table) {
  const std::string start = block.empty() ? "" : concat(block, ".");
  std::vector<const DeepSpeedKey*> inside;
  for (auto key = std::ranges::lower_bound(table, start, {}, &DeepSpeedKey::path);
       key != table.end() && key->path.starts_with(start); ++key) {
    if (!contains(key->path.substr(start.size()), ".")) inside.push_back(&*key);
  }
  return inside;
}

const DeepSpeedEra* era_of(const DeepSpeedKey& key, Release version) {
  const auto found = std::ranges::find_if(
      key.eras, [&](const DeepSpeedEra& era) { return era.versions.contains(version); });
  return found == key.eras.end() ? nullptr : &*found;
}

ReleaseSet versions_where(const DeepSpeedKey& key, bool DeepSpeedEra::*is_so) {
  ReleaseSet versions;
  for (const DeepSpeedEra& era : key.eras) {
    if (era.*is_so) versions = versions | era.versions;
  }
  return versions;
}

const FilledValue* find_filled_value(std::string_view path) {
  const auto found = std::ranges::find(kFilledValues, path, &FilledValue::path);
  return found == kFilledValues.end() ? nullptr : &*found;
}

std::string_view launcher_key_for(std::string_view path) {
  const auto found = std::ranges::find(kDeepSpeedLauncherKeys, path, &FieldPair::other);
  return found == kDeepSpeedLauncherKeys.end() ? std::string_view() : found->field;
}

std::string deepspeed_name(ReleaseSet versions) {
  return concat("DeepSpeed ", describe(Library::deepspeed, versions));
}

}  // namespace trainargs
