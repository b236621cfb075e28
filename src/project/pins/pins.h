// The versions that a project asks for, and those that are installed.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/source.h"
#include "catalog/stack.h"
#include "fs/file_system.h"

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
  /// It may get a version from after the catalog. In `versions` the newest stands for those.
  bool allows_newer = false;
  /// Every version that it allows is beyond the catalog.
  bool is_newer_than_catalog = false;
  /// A command or an override puts it there, whatever the other packages require.
  bool is_forced = false;
  /// The package and its specifier as written, such as "transformers>=4.40". Never a URL.
  std::string text{};

  /// "requirements.txt:3".
  [[nodiscard]] std::string place() const;
};

/// A file, or one line of it, that may hold a pin and could not be read.
struct UnreadPin {
  std::shared_ptr<const Source> file;  // without its text if that is over a limit
  Span span;                           // not known if the cause is the whole file
  std::string cause;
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

  /// In this folder and those above it, each place once. Many folders may have the same.
  [[nodiscard]] const std::vector<UnreadPin>& unread() const { return unread_; }
  void add_unread(std::span<const UnreadPin> more);

 private:
  std::vector<UnreadPin> unread_;
  std::array<std::optional<Pin>, kLibraryCount> pins_;
  std::optional<Pin> unknown_repository_;
};

/// The pins of a file that has some of its own: the `pip install` lines of a notebook or a shell
/// script, or a Python script's PEP 723 header. `pins` are those of its folder.
[[nodiscard]] Pins with_installs(const Source& source, Pins pins);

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

  FileSystem& files_;
  std::mutex mutex_;
  std::string working_folder_;
  std::map<std::string, const Pins*> by_given_folder_;
  std::map<std::string, Pins> by_real_folder_;
  std::optional<Pins> installed_;
};

}  // namespace trainargs
