#include "run/subclass.h"

#include <algorithm>
#include <array>

#include "catalog/fields.h"
#include "value/text.h"

namespace trainargs {

const SubclassInfo* find_subclass(std::string_view class_name) {
  const std::string_view library = class_name.substr(0, class_name.find('.'));
  const std::string_view name = last_part(class_name, '.');
  const auto found = std::ranges::find_if(kSubclasses, [&](const SubclassInfo& subclass) {
    return subclass.library == library && subclass.name == name;
  });
  return found == kSubclasses.end() ? nullptr : &*found;
}

bool is_subclass_field(std::string_view name) {
  return std::ranges::any_of(kSubclasses, [&](const SubclassInfo& subclass) {
    return std::ranges::find(subclass.defaults, name, &SubclassDefault::field) !=
           subclass.defaults.end();
  });
}

SubclassFit::SubclassFit(const SubclassInfo& subclass, const Mapping& attributes)
    : subclass_(subclass) {
  std::vector<std::string_view> own;
  for (const Entry& entry : attributes) {
    if (!find_field(entry.key)) own.push_back(entry.key);
  }
  std::ranges::sort(own);
  // A version fits if the file has all of its fields, and no other such version has more of them.
  ReleaseSet complete = subclass.versions;
  for (const SubclassDefault& field : subclass.defaults) {
    if (!find_field(field.field) && !std::ranges::binary_search(own, field.field)) {
      complete = complete - field.versions;
    }
  }
  std::array<int, 2 * ReleaseSet::kWord> counts{};
  for (const SubclassDefault& field : subclass.defaults) {
    if ((field.versions & complete).empty() || find_field(field.field)) continue;
    for (const Release version : field.versions& complete) ++counts.at(version.index);
  }
  const int most = *std::ranges::max_element(counts);
  for (const Release version : complete) {
    if (counts.at(version.index) == most) versions_ = versions_ | ReleaseSet::of(version);
  }
  // A field of another version means a development build, whose defaults may be those of either.
  for (const std::string_view name : own) {
    if (declares(name, false) && !declares(name, true)) versions_ = {};
  }
}

SubclassFit::SubclassFit(const SubclassInfo& subclass, std::span<const std::string> version_names)
    : subclass_(subclass) {
  for (const Release version : subclass.versions) {
    if (std::ranges::count(version_names, subclass.version_names[version.index]) > 0)
      versions_ = versions_ | ReleaseSet::of(version);
  }
}

std::vector<std::string> SubclassFit::version_names() const {
  std::vector<std::string> names;
  for (const Release version : versions_)
    names.emplace_back(subclass_.version_names[version.index]);
  return names;
}

Mapping SubclassFit::declared_defaults() const {
  Mapping defaults;
  for (const SubclassDefault& row : subclass_.defaults) {
    if (fits() && !row.json.empty() && row.versions.contains(versions_.last()))
      defaults.push_back({std::string(row.field), parse_constant(row.json)});
  }
  return defaults;
}

bool SubclassFit::includes_newest() const {
  return fits() && versions_.last().index + 1U == subclass_.version_names.size();
}

std::string SubclassFit::describe() const {
  const std::string_view first = subclass_.version_names[versions_.first().index];
  const std::string_view last = subclass_.version_names[versions_.last().index];
  return concat(subclass_.library, " ", first, first == last ? "" : concat(" to ", last));
}

bool SubclassFit::declares(std::string_view field, bool fitting) const {
  return std::ranges::any_of(subclass_.defaults, [&](const SubclassDefault& row) {
    return row.field == field && (!fitting || !(row.versions & versions_).empty());
  });
}

bool SubclassFit::is_default(std::string_view field, const Value& value, bool inherited,
                             bool onward) const {
  ReleaseSet undeclared = versions_;
  for (const Release version : onward ? subclass_.versions : ReleaseSet()) {
    if (version > versions_.first()) undeclared = undeclared | ReleaseSet::of(version);
  }
  const ReleaseSet asked = undeclared;
  for (const SubclassDefault& row : subclass_.defaults) {
    if (row.field != field || (row.versions & asked).empty()) continue;
    if (row.json.empty() || parse_constant(row.json) != value) return false;
    undeclared = undeclared - row.versions;
  }
  return inherited || undeclared.empty();
}

}  // namespace trainargs
