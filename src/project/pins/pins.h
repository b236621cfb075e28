// The versions that a project asks for, and those that are installed.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/source.h"
#include "catalog/stack.h"
#include "fs/file_system.h"
#include "syntax/requirements/version_range.h"

namespace trainargs {

struct Pin {
  ReleaseSet versions;
  std::shared_ptr<const Source> file;
  Span span{};
  /// The package is asked for by name alone, so a pin of an outer project may still hold.
  bool is_bare = false;
  /// It may also get a version from before the catalog, whose requirements are not known.
  bool allows_older = false;
  /// It is not the library's own source: a copy in the project, or another's repository.
  bool is_fork = false;

  /// "requirements.txt:3".
  [[nodiscard]] std::string place() const;
};

class Pins {
 public:
  [[nodiscard]] std::optional<Pin>& operator[](Library library) {
    return pins_.at(static_cast<std::size_t>(library));
  }
  [[nodiscard]] const std::optional<Pin>& operator[](Library library) const {
    return pins_.at(static_cast<std::size_t>(library));
  }
  /// The libraries of which some version is ruled out.
  [[nodiscard]] Stack stack() const;

  /// A Git requirement of no name that we know. It may be a fork of a library that has no pin.
  [[nodiscard]] std::optional<Pin>& unknown_repository() { return unknown_repository_; }
  [[nodiscard]] const std::optional<Pin>& unknown_repository() const { return unknown_repository_; }

 private:
  std::array<std::optional<Pin>, kLibraryCount> pins_;
  std::optional<Pin> unknown_repository_;
};

/// The versions of the catalog that stand for those in the range.
[[nodiscard]] ReleaseSet versions_in(Library library, const VersionRange& range);

/// Whether an installer may take a version that is older than all in the catalog.
[[nodiscard]] bool allows_older(Library library, const std::optional<VersionRange>& range);

/// What the dependency files of one folder say. `folder` is absolute, and paths below `shown_from`
/// are shown relative to it.
[[nodiscard]] Pins read_pins(FileSystem& files, const std::string& folder,
                             const std::string& shown_from);

/// The pins after the `pip install` lines of the source, if it is a notebook.
[[nodiscard]] Pins with_installs(const Source& notebook, Pins pins);

/// The packages of the active Python environment, from their metadata. Throws UsageError if it has
/// no Transformers.
[[nodiscard]] Pins read_installed(FileSystem& files);

/// Finds the pins that are nearest to each file. Safe for several threads.
class PinFinder {
 public:
  explicit PinFinder(FileSystem& files) : files_(files) {}

  /// `folder` is empty or ends in a slash.
  [[nodiscard]] const Pins& pinned(const std::string& folder);
  /// Throws UsageError.
  [[nodiscard]] const Pins& installed();

 private:
  const Pins& nearest(const std::string& real_folder);
  [[nodiscard]] std::string real_folder_of(const std::string& folder) const;

  FileSystem& files_;
  std::mutex mutex_;
  std::string working_folder_;
  std::map<std::string, const Pins*> by_given_folder_;
  std::map<std::string, Pins> by_real_folder_;
  std::optional<Pins> installed_;
};

}  // namespace trainargs
