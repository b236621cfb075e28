// The packages that a project's files ask for.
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
  std::string specifier{};      // as written: ">=4.40", "^4.40", or a URL's "v4.40.0"
  std::string group{};          // the extra or group that asks for it; empty if it is always needed
  bool is_conditional = false;  // on a platform or a version of Python
  bool is_fork = false;
  bool overrides = false;           // uv installs it whatever else is asked for
  bool upgrades = false;            // it replaces even a version that would do
  bool skips_requirements = false;  // `--no-deps`

  [[nodiscard]] bool is_misread() const { return !versions && !specifier.empty(); }
};

/// A requirements file that another names.
struct Include {
  std::string path;
  Span span;
};

struct Dependencies {
  std::vector<Dependency> all;
  std::vector<Include> includes{};
};

enum class DependencyFile : std::uint8_t {
  requirements,
  pyproject,
  uv_settings,
  pixi,
  pipfile,
  setup_script,
  setup_config,
  conda_environment,
  toml_lock,
  pipfile_lock,
  conda_lock,
  dockerfile,
  // No name tells these from the files that are checked:
  shell_script,
  script_header,  // of PEP 723
};

/// By its name, and that of its folder.
[[nodiscard]] std::optional<DependencyFile> dependency_file_kind(std::string_view path);

/// For the first bytes of a YAML file of any name.
[[nodiscard]] bool starts_like_conda_environment(std::string_view bytes);

/// The package at the `__version__` that its `__init__.py` sets; nothing if that is no literal.
[[nodiscard]] std::optional<Dependency> declared_version(std::string_view package,
                                                         std::string_view text);

/// `text` is valid UTF-8. Throws ReadFailure.
[[nodiscard]] Dependencies read_dependencies(DependencyFile kind, std::string_view text);

}  // namespace trainargs
