// Weighs the dependency files of one folder against each other.
#include <algorithm>
#include <set>
#include <vector>

#include "base/failure.h"
#include "base/system/paths.h"
#include "base/text.h"
#include "project/pins/pins.h"
#include "syntax/encoding.h"
#include "syntax/requirements/dependencies.h"

namespace trainargs {
namespace {

/// How surely a list of packages is what the training runs on.
enum class PinRank : std::uint8_t { locked, required, alternative, unrelated };

/// By the words of an extra's name, or of a file's: `train`, `requirements_web_demo.txt`.
PinRank standing_of(std::string_view name) {
  const std::string small = lower(name);
  PinRank standing = PinRank::required;
  for (const std::string_view word : split(small, "-_. ")) {
    if (among({"doc", "docs", "demo", "web", "webui", "gradio", "streamlit", "app", "lint", "test",
               "tests", "serve", "serving", "deploy", "infer", "inference", "eval", "benchmark"},
              word)) {
      return PinRank::unrelated;
    }
    if (!among({"requirements", "requirement", "requires", "txt", "base", "main", "core", "common",
                "train", "training", "finetune", "finetuning", "lock", "constraints"},
               word)) {
      standing = PinRank::alternative;
    }
  }
  return standing;
}

struct Claim {
  PinRank standing;
  bool is_conditional;
  Pin pin;
};

/// Where the pins have versions in common, those; else any that one of them allows.
std::optional<Pin> combined(const std::vector<Pin>& pins, bool all_hold) {
  if (pins.empty()) return std::nullopt;
  Pin result = pins[0];
  ReleaseSet shared = result.versions;
  ReleaseSet either;
  for (const Pin& pin : pins) {
    // The narrowest one is the one to point at.
    if (pin.versions != result.versions && (pin.versions - result.versions).empty()) result = pin;
    shared = shared & pin.versions;
    either = either | pin.versions;
  }
  result.versions = all_hold && !shared.empty() ? shared : either;
  result.is_bare = std::ranges::all_of(pins, &Pin::is_bare);
  result.is_fork = std::ranges::any_of(pins, &Pin::is_fork);
  result.allows_older = all_hold ? std::ranges::all_of(pins, &Pin::allows_older)
                                 : std::ranges::any_of(pins, &Pin::allows_older);
  return result;
}

std::optional<Pin> decide(const std::vector<Claim>& claims) {
  const auto of = [&](PinRank standing, bool conditional) {
    std::vector<Pin> pins;
    for (const Claim& claim : claims) {
      if (claim.standing == standing && claim.is_conditional == conditional)
        pins.push_back(claim.pin);
    }
    return pins;
  };
  std::optional<Pin> required = combined(of(PinRank::required, false), true);
  if (!required) required = combined(of(PinRank::required, true), false);
  if (std::optional<Pin> locked = combined(of(PinRank::locked, true), false)) {
    // A lock that the requirements have left behind may or may not be what is installed.
    return required ? combined({*locked, *required}, true) : locked;
  }
  if (required) return required;
  std::vector<Pin> alternatives = of(PinRank::alternative, false);
  for (Pin& pin : of(PinRank::alternative, true)) alternatives.push_back(std::move(pin));
  return combined(alternatives, false);
}

class FolderReader {
 public:
  FolderReader(FileSystem& files, const std::string& shown_from)
      : files_(files), shown_from_(shown_from) {}

  void read_folder(const std::string& folder, bool with_subfolder) {
    std::vector<FolderEntry> entries;
    try {
      entries = files_.list(folder);
    } catch (const ReadFailure&) {
      return;
    }
    for (const FolderEntry& entry : entries) {
      const std::string path = folder + entry.name;
      if (entry.is_folder) {
        if (with_subfolder && entry.name == "requirements") read_folder(path + '/', false);
        for (const std::string_view package : {"transformers", "trl"})
          find_copy(package, entry.name, path);
      } else if (const std::optional<DependencyFile> kind = dependency_file_kind(path)) {
        read_file(path, *kind,
                  kind == DependencyFile::requirements ? standing_of(entry.name)
                  : kind == DependencyFile::lock       ? PinRank::locked
                                                       : PinRank::required);
      }
    }
  }

  [[nodiscard]] Pins pins() const {
    Pins pins;
    for (const auto& [library, claims] : claims_) pins[library] = decide(claims);
    pins.unknown_repository() = unknown_repository_;
    return pins;
  }

 private:
  std::shared_ptr<const Source> text_of(const std::string& path) {
    const std::optional<std::string> bytes = files_.read_start(path, limits::kTextBytes);
    if (!bytes || bytes->size() == limits::kTextBytes) return nullptr;
    // Its comments start with "#", as YAML's do.
    Source source{path.substr(path.starts_with(shown_from_) ? shown_from_.size() : 0),
                  Syntax::yaml};
    try {
      decode_text(*bytes, source, 0);
    } catch (const ReadFailure&) {
      return nullptr;
    }
    return std::make_shared<const Source>(std::move(source));
  }

  void read_file(const std::string& path, DependencyFile kind, PinRank standing) {
    constexpr std::size_t kMostFiles = 200;
    if (standing == PinRank::unrelated || seen_.size() >= kMostFiles ||
        !seen_.emplace(path, standing).second) {
      return;
    }
    const std::shared_ptr<const Source> source = text_of(path);
    if (!source) return;
    const Dependencies found = read_dependencies(kind, source->text);
    for (const Dependency& dependency : found.all)
      take(dependency, source, std::max(standing, standing_in(dependency, kind)));
    for (const std::string& name : found.includes) {
      read_file(files_.real_path(os::is_absolute(name) ? name : folder_of(path) + name),
                DependencyFile::requirements, standing);
    }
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
    const std::shared_ptr<const Source> source = text_of(folder + "/__init__.py");
    std::optional<Dependency> copy =
        source ? declared_version(package, source->text) : std::nullopt;
    if (!copy) return;
    copy->is_fork = true;
    take(*copy, source, PinRank::required);
  }

  static PinRank standing_in(const Dependency& dependency, DependencyFile kind) {
    return kind == DependencyFile::lock ? PinRank::locked : standing_of(dependency.group);
  }

  void take(const Dependency& dependency, const std::shared_ptr<const Source>& source,
            PinRank standing) {
    const std::optional<Library> library = find_library(dependency.package);
    if (!library && dependency.is_fork && !unknown_repository_)
      unknown_repository_ = Pin{{}, source, dependency.span};
    if (!library) return;
    Pin pin{{},
            source,
            dependency.span,
            dependency.versions == VersionRange::any(),
            allows_older(*library, dependency.versions),
            dependency.is_fork};
    if (dependency.versions) pin.versions = versions_in(*library, *dependency.versions);
    if (pin.versions.empty()) pin.versions = all_versions(*library);
    claims_[*library].push_back({standing, dependency.is_conditional, std::move(pin)});
  }

  FileSystem& files_;
  const std::string& shown_from_;
  std::set<std::pair<std::string, PinRank>> seen_;
  std::map<Library, std::vector<Claim>> claims_;
  std::optional<Pin> unknown_repository_;
};

}  // namespace

Pins read_pins(FileSystem& files, const std::string& folder, const std::string& shown_from) {
  FolderReader reader(files, shown_from);
  reader.read_folder(folder, true);
  return reader.pins();
}

}  // namespace trainargs
