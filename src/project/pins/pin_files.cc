#include "project/pins/pin_files.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/system/paths.h"
#include "base/system/system.h"
#include "base/text.h"
#include "project/pins/pin_names.h"
#include "syntax/document.h"
#include "syntax/encoding.h"

namespace trainargs {
namespace {

/// Those whose files speak for the folder above.
bool holds_pin_files(std::string_view folder_name) {
  return among(
      {"requirements", "docker", "dockerfiles", "conda", "envs", "environments", "scripts"},
      folder_name);
}

bool has_commands(DependencyFile kind) {
  return kind == DependencyFile::dockerfile || kind == DependencyFile::shell_script;
}

class FolderReader {
 public:
  FolderReader(FileSystem& files, const std::string& folder, const std::string& shown_from)
      : files_(files), folder_(folder), shown_from_(shown_from) {}

  Claims read() {
    const std::vector<FolderEntry> entries = entries_in(folder_);
    // A folder of many YAML files holds configs, and to look into each would cost too much.
    constexpr std::ptrdiff_t kMostYamlFiles = 16;
    const bool has_few_yaml_files = std::ranges::count_if(entries, [](const FolderEntry& entry) {
                                      return entry.name.ends_with("ml");
                                    }) <= kMostYamlFiles;
    for (const FolderEntry& entry : entries) {
      const std::string path = folder_ + entry.name;
      if (!entry.is_folder) {
        const bool is_config = !has_few_yaml_files && entry.name.ends_with("ml");
        read_entry(path, !is_config);
        continue;
      }
      for (const std::string_view package : {"transformers", "trl", "peft"})
        find_copy(package, entry.name, path);
      if (!holds_pin_files(entry.name)) continue;
      for (const FolderEntry& inner : entries_in(path + '/')) {
        if (!inner.is_folder) read_entry(concat(path, "/", inner.name), entry.name != "scripts");
      }
    }
    return std::move(claims_);
  }

 private:
  std::vector<FolderEntry> entries_in(const std::string& folder) {
    try {
      return files_.list(folder);
    } catch (const ReadFailure&) {
      return {};  // the walk reports it
    }
  }

  /// A script or a YAML file is looked into if it is of `any_name`, or if its name speaks of setup.
  void read_entry(const std::string& path, bool any_name) {
    constexpr std::size_t kCondaHeadBytes = 2048;
    const std::string_view name = last_part(path, '/');
    std::optional<DependencyFile> kind = dependency_file_kind(path);
    const std::optional<Syntax> syntax = kind ? std::nullopt : syntax_by_name(name);
    if ((syntax == Syntax::shell || syntax == Syntax::yaml) && !any_name && !speaks_of_setup(name))
      return;
    if (syntax == Syntax::shell) kind = DependencyFile::shell_script;
    if (syntax == Syntax::yaml &&
        starts_like_conda_environment(files_.read_start(path, kCondaHeadBytes).value_or(""))) {
      kind = DependencyFile::conda_environment;
    }
    if (!kind) return;
    ++origin_;
    read_file(path, *kind, rank_of_file(name, *kind));
  }

  [[nodiscard]] std::shared_ptr<Source> empty_source(const std::string& path) const {
    // Its comments start with "#", as YAML's do.
    return std::make_shared<Source>(
        Source{path.substr(path.starts_with(shown_from_) ? shown_from_.size() : 0), Syntax::yaml});
  }

  /// False if there is no such file.
  bool read_file(const std::string& path, DependencyFile kind, PinRank rank) {
    if (rank == PinRank::unrelated || seen_.contains({path, rank})) return true;
    const std::optional<std::string> bytes = files_.read_start(path, limits::kTextBytes + 1);
    if (!bytes) return false;
    if (has_commands(kind) && !may_install_library(*bytes)) return true;
    seen_.emplace(path, rank);
    const std::shared_ptr<Source> source = empty_source(path);
    Dependencies found;
    try {
      if (bytes->size() > limits::kTextBytes)
        fail_limit("the size of the file", limits::kTextBytes);
      decode_text(*bytes, *source, 0);
      found = read_dependencies(kind, source->text);
    } catch (const ReadFailure& failure) {
      // Many a script and many a `NAME.in` have nothing to do with pins.
      const bool is_in_doubt = kind == DependencyFile::shell_script || path.ends_with(".in");
      if (!is_in_doubt || speaks_of_setup(last_part(path, '/')))
        claims_.unread.push_back({source, failure.finding().span, failure.what()});
    }
    for (const Dependency& one : found.all) {
      const PinRank of_group = one.group.empty() ? rank : rank_of_group(one.group);
      claims_.add(one, source, of_group, origin_);
    }
    for (const Include& include : found.includes) {
      const bool was_read = follow(include, folder_of(path), rank) ||
                            (has_commands(kind) && follow(include, folder_, rank));
      // A command may run anywhere, so the file that it names need not be here.
      if (!was_read && !has_commands(kind))
        claims_.unread.push_back({source, include.span, "cannot read the file that this names"});
    }
    claims_.files.push_back({source, kind, std::move(found.all)});
    return true;
  }

  bool follow(const Include& include, const std::string& from, PinRank rank) {
    constexpr std::size_t kMostIncludes = 200;
    const std::string& name = include.path;
    return ++includes_ <= kMostIncludes &&
           read_file(files_.real_path(os::is_absolute(name) ? name : from + name),
                     DependencyFile::requirements, rank);
  }

  /// Research code often carries a changed library, which stays at its version. The folder is the
  /// package, `src`, or the library's repository as cloned or unpacked (`trl-main`).
  void find_copy(std::string_view package, std::string_view folder_name,
                 const std::string& folder) {
    const bool is_repository = folder_name.substr(0, folder_name.find_first_of("-_")) == package;
    if (folder_name == package) read_copy(package, folder);
    if (is_repository || folder_name == "src") read_copy(package, concat(folder, "/", package));
    if (is_repository) read_copy(package, concat(folder, "/src/", package));
  }

  void read_copy(std::string_view package, const std::string& folder) {
    const std::string path = folder + "/__init__.py";
    const std::optional<std::string> bytes = files_.read_start(path, limits::kTextBytes);
    if (!bytes) return;
    const std::shared_ptr<Source> source = empty_source(path);
    try {
      decode_text(*bytes, *source, 0);
    } catch (const ReadFailure&) {
      return;
    }
    std::optional<Dependency> copy = declared_version(package, source->text);
    if (!copy) return;
    copy->is_fork = true;
    claims_.add(*copy, source, PinRank::required);
  }

  FileSystem& files_;
  const std::string& folder_;
  const std::string& shown_from_;
  std::set<std::pair<std::string, PinRank>> seen_;
  std::size_t origin_ = 0;
  std::size_t includes_ = 0;
  Claims claims_;
};

}  // namespace

bool may_install_library(std::string_view shell) {
  const auto holds = [&](std::string_view word) { return os::find_linearly(shell, word) != kNone; };
  if (!holds("install") && !holds("conda") && !holds("mamba") && !holds("uv add"))
    return contains(shell.substr(0, 4), std::string{'\0'});  // UTF-16 is read to be sure
  const std::string text = lower(shell);
  return holds(".txt") || std::ranges::any_of(kLibraries, [&](const LibraryInfo& library) {
           return contains(text, library.package.substr(0, library.package.find('-')));
         });
}

Claims read_claims(FileSystem& files, const std::string& folder, const std::string& shown_from) {
  return FolderReader(files, folder, shown_from).read();
}

}  // namespace trainargs
