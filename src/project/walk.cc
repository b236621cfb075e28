#include "project/walk.h"

#include <algorithm>
#include <unordered_set>

#include "base/failure.h"
#include "base/system/glob.h"
#include "base/system/paths.h"
#include "base/text.h"
#include "project/archives.h"
#include "project/records.h"

namespace trainargs {
namespace {

std::string normalised(std::string_view path) {
  if (!contains(path, "./") && !contains(path, "//") && !path.ends_with('.') &&
      !path.ends_with('/'))
    return std::string(path);
  std::vector<std::string_view> parts = split(path, "/");
  std::erase(parts, ".");
  return concat(path.starts_with('/') ? "/" : "", join(parts, "/"));
}

bool holds_packages(std::string_view folder_name) {
  return among({"node_modules", "site-packages", "dist-packages", ".venv", ".tox", ".nox", ".pixi"},
               folder_name);
}

/// A virtual environment or a conda prefix, whatever its name.
bool is_environment(const std::vector<FolderEntry>& entries) {
  return std::ranges::any_of(entries, [](const FolderEntry& entry) {
    return among({"pyvenv.cfg", "conda-meta"}, entry.name);
  });
}

}  // namespace

bool is_in_environment(std::string_view path) {
  return std::ranges::any_of(split(path, "/"), holds_packages);
}

bool is_excluded(std::string_view path, const std::vector<std::string>& globs) {
  if (globs.empty()) return false;
  const std::string whole = normalised(path);
  return std::ranges::any_of(globs, [&](const std::string& given) {
    // A pattern may match from any folder on, and a folder that matches takes all within it.
    const std::string glob = normalised(given.starts_with("**/") ? given.substr(3) : given);
    for (std::size_t at = 0;; ++at) {
      if (glob_matches(glob, std::string_view(whole).substr(at))) return true;
      if ((at = whole.find('/', at)) == std::string::npos) return false;
    }
  });
}

bool Walk::is_sought(const std::string& folder, const FolderEntry& entry) const {
  if (entry.is_folder) {
    if (entry.name == ".no_exist") return false;  // a Hub cache's empty marks of what a model lacks
    if (sought_ == Sought::pickles || sought_ == Sought::runs) return true;
    return !holds_packages(entry.name) && entry.name != "__pycache__" &&
           !(sought_ == Sought::programs && is_record_folder(concat(folder, entry.name, "/")));
  }
  if (entry.name == kPickleName || is_archive_name(entry.name)) return sought_ != Sought::programs;
  switch (sought_) {
    case Sought::pickles: return false;
    case Sought::runs:
      return entry.name == kOutputName && !files_.status(concat(folder, kPickleName)).exists();
    case Sought::programs: {
      const std::optional<Syntax> syntax = syntax_by_name(entry.name);
      return syntax == Syntax::python || syntax == Syntax::shell || syntax == Syntax::yaml;
    }
    case Sought::configs: break;
  }
  return syntax_by_name(entry.name).value_or(Syntax::pickle) != Syntax::pickle;
}

Walk::Walk(FileSystem& files, const std::vector<std::string>& paths,
           std::vector<std::string> excludes, Sought sought)
    : files_(files), excludes_(std::move(excludes)), sought_(sought) {
  // Two threads must never work on one file: a path given twice, or inside another, counts once.
  std::unordered_set<std::string> given;
  for (const std::string& path : paths) given.insert(normalised(path));
  std::unordered_set<std::string> seen;
  for (const std::string& path : paths) {
    const std::string plain = normalised(path);
    bool inside =
        !plain.empty() && !os::is_absolute(plain) && !plain.starts_with("..") && given.contains("");
    for (std::size_t slash = plain.find('/', 1); !inside && slash != std::string::npos;
         slash = plain.find('/', slash + 1)) {
      inside = given.contains(plain.substr(0, slash)) && !contains(plain.substr(slash), "/..");
    }
    const FileStatus status = inside ? files.status(path) : FileStatus();
    const bool covered =
        status.exists() && !is_archive_name(plain) &&
        is_sought(folder_of(plain), {std::string(last_part(plain, '/')), status.is_folder()});
    if (is_origin_path(path) && paths.size() > 1) continue;  // a pattern brought it along
    // Runs are only read, and one may be compared with itself or with the folder that holds it.
    const bool is_new = sought == Sought::runs || (!covered && seen.insert(plain).second);
    if (is_new && !is_excluded(path, excludes_)) roots_.push_back(path);
  }
}

std::optional<Found> Walk::enter(std::string folder) {
  Level level{std::move(folder), {}, {false, false, false, false, false}};
  try {
    level.entries = files_.list(level.folder);
  } catch (const ReadFailure& failure) {
    return Found{.path = level.folder, .failure = failure.finding()};
  }
  if ((sought_ == Sought::configs || sought_ == Sought::programs) && !levels_.empty() &&
      is_environment(level.entries))
    return std::nullopt;
  for (const FolderEntry& entry : level.entries) {
    level.neighbours.model_config |= entry.name == "config.json";
    level.neighbours.model_card |= entry.name == "README.md";
    level.neighbours.output |= entry.name == kOutputName;
    level.neighbours.origin |= is_origin_path(entry.name);
    level.neighbours.leftover |= entry.name.ends_with(kTemporarySuffix);
  }
  levels_.push_back(std::move(level));
  return std::nullopt;
}

std::optional<Found> Walk::search() {
  for (;;) {
    std::string folder;
    if (levels_.empty()) {
      if (next_root_ == roots_.size()) return std::nullopt;
      const std::string& root = roots_[next_root_++];
      if (root == "-" || !files_.status(root).is_folder()) return Found{root};
      folder = root == "." ? "" : concat(root, root.ends_with('/') ? "" : "/");
    } else if (Level& level = levels_.back(); level.next == level.entries.size()) {
      levels_.pop_back();
      continue;
    } else {
      const FolderEntry& entry = level.entries[level.next++];
      if (entry.name == ".git" || !is_sought(level.folder, entry)) continue;
      std::string path = level.folder + entry.name;
      if (is_excluded(path, excludes_)) continue;
      if (!entry.is_folder) {
        Found found{std::move(path), false, Reach::discovered, levels_[0].folder.size(),
                    level.neighbours};
        if (!is_archive_name(entry.name)) return found;
        if ((found.failure = unread_archive(files_, found.path))) return found;
        continue;
      }
      folder = path + "/";
    }
    if (std::optional<Found> failure = enter(std::move(folder))) return failure;
  }
}

std::optional<Found> Walk::next() {
  if (listed_.empty()) return search();
  Found found = std::move(listed_.front());
  listed_.pop_front();
  return found;
}

std::size_t Walk::count() {
  while (std::optional<Found> found = search()) listed_.push_back(std::move(*found));
  return listed_.size();
}

bool Walk::has_several() {
  while (listed_.size() < 2) {
    std::optional<Found> found = search();
    if (!found) return false;
    listed_.push_back(std::move(*found));
  }
  return true;
}

}  // namespace trainargs
