// A stack as people write and read it.
#include <algorithm>

#include "base/text.h"
#include "catalog/stack.h"

namespace trainargs {
namespace {

constexpr std::string_view kNewest = "latest";

std::string library_names() {
  std::vector<std::string_view> names;
  for (const LibraryInfo& library : kLibraries) names.push_back(library.package);
  return join(names, ", ");
}

/// Empty if the library has no such version.
ReleaseSet named_versions(Library library, std::string_view text, ParsedStack& parsed) {
  if (text == kNewest) return ReleaseSet::of(newest(library));
  const std::vector<std::string_view> parts = split(text, ".");
  const std::optional<VersionNumber> number = parse_version_number(text);
  if (!number || parts.size() < 2 || !all_digits(parts[1]) ||
      !all_digits(parts[0].substr(text.starts_with('v') ? 1 : 0))) {
    return {};
  }
  const auto [major_number, minor_number, patch] = *number;
  const bool names_patch = parts.size() > 2 && is_digit(parts[2].front());
  const ReleaseSet versions =
      versions_between(library, *number,
                       names_patch ? VersionNumber{major_number, minor_number, patch + 1}
                                   : VersionNumber{major_number, minor_number + 1, 0});
  if (is_beyond_catalog(library, *number)) {
    parsed.beyond_catalog.push_back(library);
    return versions;
  }
  // A number after the last minor release of its major one was never released.
  const std::optional<Release> last = version_of(library, {major_number + 1, -1, 0});
  if (!last || info(library, *last).from < VersionNumber{major_number, minor_number, 0}) return {};
  // The patches of a minor release need not begin at 0, and those before the first are not its own.
  const bool starts_early = !versions.empty() && versions.first() != versions.last() &&
                            info(library, versions.first()).from < *number;
  return starts_early ? versions - ReleaseSet::of(versions.first()) : versions;
}

/// Returns the fault, if there is one.
std::string add_part(std::string_view part, ParsedStack& parsed) {
  const std::size_t equals = part.find('=');
  const bool is_bare = equals == std::string_view::npos;
  const std::string_view name = trim(part.substr(0, equals));
  const std::optional<Library> library = is_bare ? Library::transformers : find_library(name);
  if (!library) return concat("`", name, "` is none of the libraries ", library_names());
  const std::string_view title = info(*library).title;
  if (parsed.stack.names(*library)) return concat(title, " is named twice");
  const std::string_view version = trim(last_part(part, '='));
  const ReleaseSet versions = named_versions(*library, version, parsed);
  if (versions.empty()) {
    return concat("`", version, "` is no release of ", title, " that we know: give one from ",
                  describe(*library, all_versions(*library)), ", or latest");
  }
  parsed.stack.set(*library, versions);
  return "";
}

}  // namespace

ParsedStack parse_stack(std::string_view text) {
  ParsedStack parsed;
  bool rest_is_newest = false;
  for (const std::string_view part : split(text, ",")) {
    if (trim(part) == kNewest) {
      rest_is_newest = true;
    } else if (std::string fault = add_part(part, parsed); !fault.empty()) {
      return {{}, {}, std::move(fault)};
    }
  }
  if (rest_is_newest) parsed.stack = parsed.stack.filled_from(Stack::latest());
  if (parsed.stack.empty()) parsed.fault = "the stack names no release";
  return parsed;
}

std::string describe(const Stack& stack) {
  std::vector<std::string> parts;
  for (const Library library : kAllLibraries) {
    if (stack.has(library))
      parts.push_back(concat(info(library).title, " ", describe(library, stack[library])));
  }
  return join(parts, ", ");
}

std::string spell(const Stack& stack) {
  std::vector<std::string> parts;
  for (const Library library : kAllLibraries) {
    if (!stack.has(library)) continue;
    const std::string_view version = info(library, stack[library].last()).last;
    parts.push_back(library == Library::transformers ? std::string(version)
                                                     : concat(info(library).package, "=", version));
  }
  return join(parts, ",");
}

}  // namespace trainargs
