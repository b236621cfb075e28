#include "project/pins/pins.h"

#include <algorithm>
#include <cstdlib>

#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "catalog/clashes.h"

namespace trainargs {
namespace {

/// A stray requirements.txt in one of these is no project's.
bool is_shared_folder(const std::string& folder) {
  const std::string home = os::own_spelling(os::variable(os::kHomeVariable));
  return os::is_root(folder) || among({"/tmp/", "/private/tmp/"}, folder) || folder == home + "/";
}

/// An outer project's pin holds where the inner one has none, unless it cannot go with the rest.
void inherit(Pins& inner, const Pins& outer) {
  const Stack own = inner.stack();
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& offered = outer[library];
    if (!offered || (inner[library] && (!inner[library]->is_bare || offered->is_bare))) continue;
    const bool fits = std::ranges::none_of(kAllLibraries, [&](Library other) {
      return own.has(other) && (find_clash(library, offered->versions, other, own[other]) ||
                                find_clash(other, own[other], library, offered->versions));
    });
    if (fits) inner[library] = offered;
  }
  if (!inner.unknown_repository()) inner.unknown_repository() = outer.unknown_repository();
}

}  // namespace

std::string Pin::place() const {
  if (!span.known) return file->path;
  const Position at = Locator(*file).locate(span.begin);
  return concat(file->path, at.cell ? concat(":cell ", std::to_string(at.cell->number)) : "", ":",
                std::to_string(at.line));
}

Stack Pins::stack() const {
  Stack stack;
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& pin = (*this)[library];
    if (pin && pin->versions != all_versions(library)) stack.set(library, pin->versions);
  }
  return stack;
}

ReleaseSet versions_in(Library library, const VersionRange& range) {
  ReleaseSet versions;
  for (const auto& [from, below] : range.intervals())
    versions = versions | versions_between(library, from, below);
  return versions;
}

bool allows_older(Library library, const std::optional<VersionRange>& range) {
  return !range || std::ranges::any_of(range->intervals(), [&](const auto& interval) {
    const auto& [from, below] = interval;
    return from < info(library, Release()).from;
  });
}

std::string PinFinder::real_folder_of(const std::string& folder) const {
  const std::string real = files_.real_path(folder.empty() ? "." : folder);
  return real.ends_with('/') ? real : real + '/';
}

const Pins& PinFinder::nearest(const std::string& real_folder) {
  if (const auto known = by_real_folder_.find(real_folder); known != by_real_folder_.end())
    return known->second;
  const bool is_root = files_.status(real_folder + ".git").exists();
  const bool is_outside = !is_root && is_shared_folder(real_folder);
  Pins pins = is_outside ? Pins() : read_pins(files_, real_folder, working_folder_);
  const std::string parent = folder_of(real_folder.substr(0, real_folder.size() - 1));
  if (!is_root && !is_shared_folder(real_folder) && !parent.empty()) inherit(pins, nearest(parent));
  return by_real_folder_[real_folder] = std::move(pins);
}

const Pins& PinFinder::pinned(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  if (working_folder_.empty()) working_folder_ = real_folder_of("");
  const Pins*& pins = by_given_folder_[folder];
  if (!pins) pins = &nearest(real_folder_of(folder));
  return *pins;
}

const Pins& PinFinder::installed() {
  const std::lock_guard lock(mutex_);
  if (!installed_) installed_ = read_installed(files_);
  return *installed_;
}

}  // namespace trainargs
