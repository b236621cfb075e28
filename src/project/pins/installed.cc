// Finds the packages of the active Python environment without running Python.
#include <vector>

#include "base/failure.h"
#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "project/pins/claims.h"
#include "project/usage.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

constexpr bool kHasWindowsLayout = os::kPathStyle == os::PathStyle::windows;

std::string path_variable(const char* name) { return os::own_spelling(os::variable(name)); }

std::vector<FolderEntry> entries_of(FileSystem& files, const std::string& folder) {
  try {
    return files.list(folder);
  } catch (const ReadFailure&) {
    return {};
  }
}

/// "/opt/env/" for "/opt/env/bin/python3".
std::string prefix_of(const std::string& program) {
  const std::string folder = folder_of(program);
  return folder.empty() ? folder : folder_of(folder.substr(0, folder.size() - 1));
}

std::string active_prefix(FileSystem& files) {
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    if (const std::string prefix = path_variable(name); !prefix.empty()) return prefix + "/";
  }
  const std::string search_path = path_variable("PATH");
  for (const std::string_view folder : split(search_path, os::kPathListSeparator)) {
    const std::string program = concat(folder, kHasWindowsLayout ? "/python.exe" : "/python3");
    if (!files.status(program).is_file()) continue;
    // A virtual environment's program is a link to that of another.
    const bool is_virtual = files.status(prefix_of(program) + "pyvenv.cfg").exists();
    if (kHasWindowsLayout && !is_virtual) return folder_of(program);
    return prefix_of(is_virtual ? program : files.real_path(program));
  }
  return {};
}

/// A setting of pyvenv.cfg.
std::string_view setting(std::string_view config, std::string_view name) {
  for (const std::string_view line : split(config, "\r\n")) {
    const std::size_t equals = line.find('=');
    if (equals != std::string_view::npos && trim(line.substr(0, equals)) == name)
      return trim(line.substr(equals + 1));
  }
  return {};
}

/// "python3.11": the folder below lib/ that the prefix's Python reads.
std::string library_folder(FileSystem& files, const std::string& prefix) {
  std::string name(last_part(files.real_path(prefix + "bin/python3"), '/'));
  if (name.starts_with("python3.")) return name;
  for (const FolderEntry& entry : entries_of(files, prefix + "lib/")) {
    if (entry.is_folder && entry.name.starts_with("python3.")) name = entry.name;
  }
  return name;
}

/// In the order in which Python searches them.
std::vector<std::string> package_folders(FileSystem& files, const std::string& prefix) {
  constexpr std::size_t kMostBytes = 4096;
  std::vector<std::string> folders;
  const std::string python_path = path_variable("PYTHONPATH");
  for (const std::string_view folder : split(python_path, os::kPathListSeparator))
    folders.push_back(concat(folder, "/"));
  if (prefix.empty()) return folders;
  const std::string python = library_folder(files, prefix);
  const auto add = [&](const std::string& root) {
    if (kHasWindowsLayout) folders.push_back(root + "Lib/site-packages/");
    folders.insert(folders.end(), {concat(root, "local/lib/", python, "/dist-packages/"),
                                   concat(root, "lib/", python, "/site-packages/"),
                                   concat(root, "lib/python3/dist-packages/")});
  };
  const std::optional<std::string> config = files.read_start(prefix + "pyvenv.cfg", kMostBytes);
  if (config) add(prefix);
  if (config && lower(setting(*config, "include-system-site-packages")) != "true") return folders;
  if (os::variable("PYTHONNOUSERSITE").empty()) add(path_variable(os::kHomeVariable) + "/.local/");
  const std::string base =
      config ? os::own_spelling(concat(setting(*config, "home"), "/")) : prefix;
  add(config && !kHasWindowsLayout ? prefix_of(base + "python3") : base);
  return folders;
}

}  // namespace

Pins read_installed(FileSystem& files) {
  const std::string prefix = active_prefix(files);
  Pins pins;
  for (const std::string& folder : package_folders(files, prefix)) {
    const auto source = std::make_shared<const Source>(Source{files.real_path(folder)});
    for (const FolderEntry& entry : entries_of(files, folder)) {
      // NAME-VERSION.dist-info, or NAME-VERSION-PYTHON.egg-info
      if (!entry.name.ends_with(".dist-info") && !entry.name.ends_with(".egg-info")) continue;
      const std::vector<std::string_view> parts =
          split(std::string_view(entry.name).substr(0, entry.name.rfind('.')), "-");
      const std::optional<Library> library =
          parts.size() > 1 ? find_library(parts[0]) : std::nullopt;
      if (!library) continue;
      const Dependency there = at_version(parts[0], parts[1], {});
      if (!there.versions || versions_in(*library, *there.versions).empty()) continue;
      Pin found = pin_for(*library, there, source);
      found.allows_older = false;
      std::optional<Pin>& pin = pins[*library];
      // A failed upgrade leaves the metadata of both versions.
      if (!pin || pin->file == source) pin = pin ? either(*pin, found) : found;
    }
  }
  if (pins[Library::transformers]) return pins;
  throw UsageError(concat("`installed`: found no Transformers that we know",
                          prefix.empty() ? "" : concat(" under ", prefix),
                          "; activate the environment that has it"));
}

}  // namespace trainargs
