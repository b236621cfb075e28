#include "catalog/classes.h"

#include <algorithm>
#include <unordered_set>

#include "base/text.h"
#include "catalog/fields.h"

namespace trainargs {
namespace {

/// The order of string_view. Most names differ in their first letters, which need no memcmp.
constexpr auto is_before = [](std::string_view left, std::string_view right) {
  const auto [a, b] = std::ranges::mismatch(left, right);
  if (a == left.end() || b == right.end()) return b != right.end();
  return std::char_traits<char>::lt(*a, *b);
};

}  // namespace

const ClassInfo* find_class(Library library, std::string_view name) {
  const std::span<const ClassInfo> classes = info(library).classes;
  const auto found = std::ranges::find(classes, name, &ClassInfo::name);
  return found == classes.end() ? nullptr : &*found;
}

const ClassInfo* find_class(std::string_view full_name) {
  const std::string_view module = full_name.substr(0, full_name.find('.'));
  // Most classes are stock ones, which these tables do not hold.
  if (full_name.empty() || module == "transformers") return nullptr;
  const std::string_view name = last_part(full_name, '.');
  for (const Library library : kAllLibraries) {
    const ClassInfo* found = find_class(library, name);
    // A class that is made at run time has no module of its library.
    if (found && (info(library).module == module || found->homes.front().name.empty()))
      return found;
  }
  return nullptr;
}

const ClassInfo* base_of(const ClassInfo& subclass) {
  return find_class(subclass.base_library, subclass.base);
}

std::string_view home_of(const ClassInfo& subclass, Release version) {
  for (const VersionedName& home : subclass.homes) {
    if (home.versions.contains(version)) return home.name;
  }
  return "";
}

std::span<const ClassField> rows_of(const ClassInfo& subclass, std::string_view name) {
  const auto first = std::ranges::lower_bound(subclass.fields, name, is_before, &ClassField::name);
  return {first, std::find_if(first, subclass.fields.end(),
                              [&](const ClassField& row) { return row.name != name; })};
}

const ClassField* row_of(const ClassInfo& subclass, std::string_view name, Release version) {
  for (const ClassField& row : rows_of(subclass, name)) {
    if (row.versions.contains(version)) return &row;
  }
  return nullptr;
}

ReleaseSet versions_declaring(const ClassInfo& subclass, std::string_view name) {
  ReleaseSet versions;
  for (const ClassField& row : rows_of(subclass, name)) {
    if (row.declared) versions = versions | row.versions;
  }
  return versions;
}

const ClassDeprecation* deprecation_of(const ClassInfo& subclass, std::string_view name) {
  const auto found = std::ranges::find(subclass.deprecations, name, &ClassDeprecation::field);
  return found == subclass.deprecations.end() ? nullptr : &*found;
}

bool is_idle(const ClassDeprecation& deprecation, const Value& value) {
  const Value idle = parse_constant(deprecation.idle_json);
  return std::ranges::find(*idle.list(), value) != idle.list()->end();
}

bool holds(const Condition& condition, const Value& value) {
  const List others = *parse_constant(condition.json).list();
  const auto is_among = [&](const Value& item) { return std::ranges::count(others, item) > 0; };
  const bool is_comparable = value.number().has_value() == others[0].number().has_value();
  switch (condition.test) {
    case Condition::Test::is_on: return value.truthy();
    case Condition::Test::equals:
      return value.list() ? std::ranges::any_of(*value.list(), is_among) : is_among(value);
    case Condition::Test::differs: return is_comparable && !is_among(value);
    case Condition::Test::below: return is_comparable && value.number() < others[0].number();
    case Condition::Test::above: return is_comparable && value.number() > others[0].number();
  }
  return false;
}

ReleaseSet versions_with(std::span<const VersionedName> names, std::string_view name) {
  const auto found = std::ranges::lower_bound(names, name, is_before, &VersionedName::name);
  return found != names.end() && found->name == name ? found->versions : ReleaseSet();
}

bool is_subclass_field(std::string_view name) {
  static const std::unordered_set<std::string_view> kDeclared = [] {
    std::unordered_set<std::string_view> names;
    for (const LibraryInfo& library : kLibraries) {
      for (const VersionedName& key : library.recipe_keys) {
        if (!key.versions.empty()) names.insert(key.name);
      }
      for (const ClassInfo& subclass : library.classes) {
        for (const ClassField& row : subclass.fields) {
          if (row.declared && !row.versions.empty()) names.insert(row.name);
        }
      }
    }
    return names;
  }();
  return kDeclared.contains(name);
}

}  // namespace trainargs
