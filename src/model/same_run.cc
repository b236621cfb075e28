#include "model/same_run.h"

#include <algorithm>

#include "model/reading.h"
#include "project/configs/spelling.h"

namespace trainargs {
namespace {

bool is_same_fsdp(const FsdpRun& left, const FsdpRun& right) {
  return left.enabled() == right.enabled() && std::ranges::all_of(kAllFsdpKeys, [&](FsdpKey key) {
           return left[key] == right[key] || (!left.uses(key) && !right.uses(key));
         });
}

bool is_same_setting(Field field, const Reading& left, const Reading& right) {
  if (&left[field] == &right[field] || left[field] == right[field]) return true;
  // Python takes anything empty for false.
  const bool is_switch = (era_of(field, left.release()).types & kBooleanType) != 0;
  return (is_switch || info(field).takes_words) && left.knows(field) && right.knows(field) &&
         !left[field].truthy() && !right[field].truthy() &&
         left[field].is_null() == right[field].is_null();
}

}  // namespace

bool differ_only_in_spelling(const Config& left, const Config& right) {
  const auto reads_alike = [](const Entry& one, const Entry& other) {
    if (one.key != other.key) return false;
    if (one.value == other.value) return true;
    const std::optional<Field> field = find_field(one.key);
    return field && std::ranges::all_of(info(*field).eras, [&](const FieldEra& era) {
             return repaired(*field, one.value, era.releases.first(), false) == other.value;
           });
  };
  return left.dialect == Dialect::arguments &&
         std::ranges::equal(left.entries(), right.entries(), reads_alike);
}

bool is_same_run(const Config& left, const Config& right, Release release,
                 std::span<const std::string> extra_fields) {
  if (const std::optional<FsdpReader> reader = framework_of(left.dialect)) {
    return is_same_fsdp(framework_fsdp(left.root, *reader), framework_fsdp(right.root, *reader));
  }
  Reading one(left, release, extra_fields);
  Reading other(right, release, extra_fields);
  one.construct_folded();
  other.construct_folded();
  if (one.fsdp_block() && other.fsdp_block()) {
    if (!is_same_fsdp(one.fsdp_block()->run, other.fsdp_block()->run)) return false;
  } else if (one.fsdp_block() || other.fsdp_block()) {
    return false;
  }
  return std::ranges::all_of(kAllFields, [&](Field field) {
    return (field == Field::fsdp_config && one.fsdp_block()) || is_same_setting(field, one, other);
  });
}

}  // namespace trainargs
