#include "project/pins/stack_choice.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/clashes.h"
#include "project/usage.h"

namespace trainargs {
namespace {

Stack newest_allowed(const Stack& allowed) {
  Stack stack;
  for (const Library library : kAllLibraries) {
    if (allowed.has(library)) stack.set(library, ReleaseSet::of(allowed[library].last()));
  }
  return stack;
}

Stack pinned_for(FileSystem& files, const std::vector<std::string>& paths) {
  PinFinder finder(files);
  Stack common;
  for (const std::string& path : paths) {
    const std::string folder = files.status(path).is_folder() ? path + '/' : folder_of(path);
    const Stack stack = newest_allowed(stack_to_check({}, finder.pinned(folder)));
    if (stack.empty()) continue;
    if (!common.empty() && stack != common) {
      throw UsageError(concat("`pinned`: ", path, " is pinned to ", describe(stack),
                              ", and an earlier input to ", describe(common),
                              "; give them one at a time"));
    }
    common = stack;
  }
  if (common.empty()) common = newest_allowed(stack_to_check({}, finder.pinned("")));
  if (!common.empty()) return common;
  throw UsageError(
      "`pinned`: no requirements file, pyproject.toml or the like pins a version here; "
      "name one, such as 4.57");
}

}  // namespace

StackChoice stack_argument(std::string_view text, std::vector<std::string>& warnings) {
  StackChoice choice;
  std::vector<std::string_view> versions;
  for (const std::string_view part : split(text, ",")) {
    if (!among({"pinned", "installed"}, trim(part))) {
      versions.push_back(part);
    } else if (choice.basis == VersionSource::unstated) {
      choice.basis = trim(part) == "pinned" ? VersionSource::pinned : VersionSource::installed;
    } else {
      throw UsageError("a stack is either `pinned` or `installed`");
    }
  }
  if (versions.empty() && !choice.empty()) return choice;
  const ParsedStack parsed = parse_stack(join(versions, ","));
  if (!parsed.fault.empty()) throw UsageError(parsed.fault);
  for (const Library library : parsed.beyond_catalog) {
    warnings.push_back(concat("warning[unknown-release]: the ", info(library).title, " of `", text,
                              "` is newer than the catalog, and is treated as ",
                              info(library, newest(library)).last));
  }
  choice.named = parsed.stack;
  return choice;
}

Stack stack_to_check(const Stack& named, const Pins& pins) {
  Stack stack = named.filled_from(pins.stack());
  if (stack.has(Library::transformers)) return stack;
  // The libraries that build on the Trainer's arguments say which releases they need.
  Stack builders;
  for (const Library library : kAllLibraries) {
    if (builds_on_transformers(library)) builders.set(library, stack[library]);
  }
  const ReleaseSet possible =
      builders.empty() ? ReleaseSet() : builders.possible(Library::transformers);
  if (possible != all_versions(Library::transformers)) stack.set(Library::transformers, possible);
  return stack;
}

std::vector<std::string> files_gone_by(const Stack& named, const Pins& pins) {
  std::vector<std::string> paths;
  const Stack pinned = pins.stack();
  for (const Library library : kAllLibraries) {
    const std::optional<Pin>& pin = pins[library];
    if (pin && pinned.has(library) && !named.has(library) &&
        std::ranges::count(paths, pin->file->path) == 0) {
      paths.push_back(pin->file->path);
    }
  }
  return paths;
}

Stack single_stack(FileSystem& files, const StackChoice& choice,
                   const std::vector<std::string>& paths) {
  switch (choice.basis) {
    case VersionSource::unstated: break;
    case VersionSource::pinned: return choice.named.filled_from(pinned_for(files, paths));
    case VersionSource::installed:
      return choice.named.filled_from(newest_allowed(read_installed(files).stack()));
  }
  return choice.named;
}

}  // namespace trainargs
