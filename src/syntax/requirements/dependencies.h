// The packages that a project's files ask for. Reading never fails: a file that cannot be
// understood asks for nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"
#include "syntax/requirements/version_range.h"

namespace trainargs {

struct Dependency {
  std::string package;  // in lower case, with dashes
  /// Nothing if they are not known: a Git branch, a folder, a specifier that is not understood.
  std::optional<VersionRange> versions{};
  Span span{};
  std::string group{};          // the extra or group that asks for it; empty if it is always needed
  bool is_conditional = false;  // on a platform or a version of Python
  bool is_fork = false;
};

struct Dependencies {
  std::vector<Dependency> all;
  std::vector<std::string> includes{};  // requirements files, relative to this file
};

enum class DependencyFile : std::uint8_t {
  requirements,
  pyproject,
  setup_script,
  setup_config,
  conda_environment,
  lock
};

/// By its name, and that of its folder.
[[nodiscard]] std::optional<DependencyFile> dependency_file_kind(std::string_view path);

/// The package at the `__version__` that its `__init__.py` sets; nothing if that is no literal.
[[nodiscard]] std::optional<Dependency> declared_version(std::string_view package,
                                                         std::string_view text);

/// `text` is valid UTF-8.
[[nodiscard]] Dependencies read_dependencies(DependencyFile kind, std::string_view text);

}  // namespace trainargs
