#include "catalog/api.h"

#include <algorithm>
#include <map>

#include "base/not_found.h"
#include "base/text.h"
#include "catalog/successors.h"

namespace trainargs {
namespace {

template <typename Row>
const Row* find_named(std::span<const Row> rows, std::string_view name) {
  const auto found = std::ranges::lower_bound(rows, name, {}, &Row::name);
  return found != rows.end() && found->name == name ? &*found : nullptr;
}

bool is_listed(std::string_view names, std::string_view name) {
  while (!names.empty()) {
    const std::size_t begin = names.rfind(' ', (names.size() - 1) / 2) + 1;
    const std::size_t end = std::min(names.find(' ', begin), names.size());
    const std::string_view middle = names.substr(begin, end - begin);
    if (middle == name) return true;
    names = middle < name ? names.substr(std::min(end + 1, names.size()))
                          : names.substr(0, begin == 0 ? 0 : begin - 1);
  }
  return false;
}

ReleaseSet versions_listing(const ApiModule& module, std::string_view name) {
  // A package has hundreds of groups, and a project asks for the same few names again and again.
  thread_local std::map<std::pair<const ApiModule*, std::string>, ReleaseSet> answers;
  const auto [answer, is_new] = answers.try_emplace({&module, std::string(name)});
  if (!is_new) return answer->second;
  const auto found = std::ranges::find_if(
      module.groups, [&](const ApiNames& group) { return is_listed(group.names, name); });
  return answer->second = found == module.groups.end() ? ReleaseSet() : found->versions;
}

std::string_view package_of(std::string_view path) { return path.substr(0, path.find('.')); }

}  // namespace

ReleaseSet ApiMember::versions() const {
  ReleaseSet all;
  for (const MemberEra& era : eras) all = all | era.versions;
  return all;
}

const MemberEra* ApiMember::in(Release version) const {
  const auto found = std::ranges::find_if(
      eras, [&](const MemberEra& era) { return era.versions.contains(version); });
  return found == eras.end() ? nullptr : &*found;
}

std::optional<Library> api_library(std::string_view path) {
  const std::string_view package = package_of(path);
  return find_named(kApiModules, package) ? find_library(package) : std::nullopt;
}

std::optional<Importable> find_importable(std::string_view path) {
  const ApiModule* module = find_named(kApiModules, package_of(path));
  if (!module) return std::nullopt;
  Importable found{*find_library(module->name), module->versions, module->name.size()};
  while (module && found.length < path.size()) {
    const std::size_t end = std::min(path.find('.', found.length + 1), path.size());
    const std::string_view name = last_part(path.substr(0, end), '.');
    const ApiModule* inner = find_named(kApiModules, path.substr(0, end));
    const ReleaseSet having =
        versions_listing(*module, name) | (inner ? inner->versions : ReleaseSet());
    if (having.empty()) break;
    // A module's `__getattr__` may give any name, but no module.
    found.versions = inner ? having : having | versions_listing(*module, "*");
    found.length = end;
    module = inner;
  }
  return found;
}

std::string_view new_home_of(std::string_view path) {
  const ApiModule* module = find_named(kApiModules, path.substr(0, path.rfind('.')));
  for (const ApiMove& move : module ? module->moves : std::span<const ApiMove>()) {
    if (is_listed(move.names, last_part(path, '.'))) return move.home;
  }
  return {};
}

const ApiMember* find_member(std::string_view class_path, std::string_view name) {
  return find_named(kApiMembers, concat(package_of(class_path), ".", last_part(class_path, '.'),
                                        name.empty() ? "" : ".", name));
}

const Successor* find_successor(std::string_view name) { return find_named(kSuccessors, name); }

}  // namespace trainargs
