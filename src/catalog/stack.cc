#include "catalog/stack.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace trainargs {
namespace {

/// Whether some allowed version of `other` and this version take each other.
bool goes_with(Library library, Release version, Library other, ReleaseSet others) {
  if (const Requirement* asked = requirement(library, version, other))
    others = others & asked->allowed;
  for (const Release candidate : others) {
    const Requirement* asked = requirement(other, candidate, library);
    if (!asked || asked->allowed.contains(version)) return true;
  }
  return false;
}

}  // namespace

std::optional<Library> find_library(std::string_view package) {
  const std::string name = join(split(lower(package), "-_."), "-");
  for (const Library library : kAllLibraries) {
    if (info(library).package == name) return library;
  }
  return std::nullopt;
}

Release newest(Library library) {
  return {static_cast<std::uint8_t>(info(library).versions.size() - 1)};
}

ReleaseSet all_versions(Library library) {
  constexpr std::uint64_t kAll = ~std::uint64_t{0};
  const int last = newest(library).index;
  return last < ReleaseSet::kWord ? ReleaseSet{kAll >> (ReleaseSet::kWord - 1 - last), 0}
                                  : ReleaseSet{kAll, kAll >> (2 * ReleaseSet::kWord - 1 - last)};
}

std::string describe(Library library, ReleaseSet versions) {
  std::vector<std::string> runs;
  while (!versions.empty()) {
    const std::string_view first = info(library, versions.first()).first;
    Release end = versions.first();
    while (!(++versions).empty() && versions.first().index == end.index + 1) end = versions.first();
    const std::string_view last = info(library, end).last;
    runs.push_back(first == last ? std::string(first) : concat(first, " to ", last));
  }
  return join(runs, ", ");
}

std::optional<VersionNumber> parse_version_number(std::string_view text) {
  constexpr int kLargest = 999'999;
  if (text.starts_with('v')) text.remove_prefix(1);
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  VersionNumber number{};
  for (int& part : number) {
    if (text.empty() || !is_digit(text.front())) break;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), part);
    if (error != std::errc() || part > kLargest) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    if (!text.starts_with('.')) break;
    text.remove_prefix(1);
  }
  return number;
}

std::optional<Release> version_of(Library library, const VersionNumber& number) {
  const std::span<const LibraryVersion> versions = info(library).versions;
  const auto after = std::ranges::upper_bound(versions, number, {}, &LibraryVersion::from);
  if (after == versions.begin()) return std::nullopt;
  return Release{static_cast<std::uint8_t>(after - versions.begin() - 1)};
}

bool is_beyond_catalog(Library library, const VersionNumber& number) {
  const VersionNumber& known = info(library).versions.back().from;
  return number >= VersionNumber{known[0], known[1] + 1, 0};
}

ReleaseSet versions_between(Library library, const VersionNumber& from,
                            const VersionNumber& below) {
  ReleaseSet found;
  if (from >= below) return found;
  const Release first = version_of(library, from).value_or(Release());
  for (const Release version : all_versions(library)) {
    if (version >= first && info(library, version).from < below)
      found = found | ReleaseSet::of(version);
  }
  return found;
}

const Requirement* requirement(Library library, Release version, Library other) {
  const std::span<const Requirement> all = info(library, version).requirements;
  const auto found = std::ranges::find(all, other, &Requirement::library);
  return found == all.end() ? nullptr : &*found;
}

Stack Stack::latest() {
  Stack stack;
  for (std::size_t i = 0; i < kLibraryCount; ++i)
    stack.members_.at(i).versions = ReleaseSet::of(newest(kAllLibraries.at(i)));
  return stack;
}

Stack Stack::of(Release release) {
  return Stack().set(Library::transformers, ReleaseSet::of(release));
}

std::optional<Release> Stack::newest_of(Library library) const {
  return has(library) ? std::optional((*this)[library].last()) : std::nullopt;
}

Stack& Stack::set(Library library, ReleaseSet versions) {
  members_.at(static_cast<std::size_t>(library)) = {versions, !versions.empty()};
  return *this;
}

Stack Stack::filled_from(const Stack& other) const {
  Stack filled = *this;
  for (std::size_t i = 0; i < kLibraryCount; ++i) {
    Member& member = filled.members_.at(i);
    if (member.versions.empty()) member.versions = other.members_.at(i).versions;
    member.named = member.named || other.members_.at(i).named;
  }
  return filled;
}

ReleaseSet Stack::possible(Library library) const {
  if (has(library)) return (*this)[library];
  if (empty()) return all_versions(library);
  ReleaseSet fitting;
  for (const Release version : all_versions(library)) {
    if (std::ranges::all_of(kAllLibraries, [&](Library other) {
          return !has(other) || goes_with(library, version, other, (*this)[other]);
        })) {
      fitting = fitting | ReleaseSet::of(version);
    }
  }
  return fitting.empty() ? all_versions(library) : fitting;
}

}  // namespace trainargs
