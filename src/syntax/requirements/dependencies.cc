#include "syntax/requirements/dependencies.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "syntax/requirements/install_commands.h"
#include "syntax/requirements/readers.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

Dependencies read_requirements(std::string_view text) {
  Dependencies found;
  std::string joined;
  Span span;
  for (const std::string_view written : split(text, "\r\n")) {
    const std::string_view line = trim(written);
    if (joined.empty()) span = span_within(text, trim(line.substr(0, line.find_first_of("#\\"))));
    const bool continues = line.ends_with('\\') && !line.starts_with('#');
    joined += concat(line.substr(0, line.size() - (continues ? 1 : 0)), " ");
    if (continues) continue;
    read_requirement_line(joined, span, found);
    joined.clear();
  }
  read_requirement_line(joined, span, found);
  return found;
}

bool is_dockerfile(std::string_view small_name) {
  const auto is_its_word = [](std::string_view word) {
    return among({"dockerfile", "containerfile"}, word);
  };
  const std::string_view extension = last_part(small_name, '.');
  return is_its_word(extension) ||
         (is_its_word(small_name.substr(0, small_name.find_first_of(".-_"))) &&
          !among({"md", "txt", "py", "sh", "json", "yml", "yaml", "j2", "dockerignore"},
                 extension));
}

/// pip-tools compiles any `NAME.in`. Build tools have templates such as `config.h.in`.
bool is_pip_tools_input(std::string_view small_name) {
  return small_name.ends_with(".in") && std::ranges::count(small_name, '.') == 1 &&
         !among({"manifest.in", "makefile.in", "configure.in", "doxyfile.in"}, small_name);
}

}  // namespace

std::optional<DependencyFile> dependency_file_kind(std::string_view path) {
  using enum DependencyFile;
  static constexpr std::array<std::pair<std::string_view, DependencyFile>, 14> kNames{
      {{"pyproject.toml", pyproject},
       {"uv.toml", uv_settings},
       {"pixi.toml", pixi},
       {"Pipfile", pipfile},
       {"setup.py", setup_script},
       {"setup.cfg", setup_config},
       {"environment.yml", conda_environment},
       {"environment.yaml", conda_environment},
       {"uv.lock", toml_lock},
       {"poetry.lock", toml_lock},
       {"pdm.lock", toml_lock},
       {"Pipfile.lock", pipfile_lock},
       {"pixi.lock", conda_lock},
       {"conda-lock.yml", conda_lock}}};
  const std::string_view name = last_part(path, '/');
  for (const auto& [known, kind] : kNames) {
    if (name == known) return kind;
  }
  if (name.starts_with("pylock.") && name.ends_with(".toml")) return toml_lock;
  const std::string small = lower(name);
  if (is_dockerfile(small)) return dockerfile;
  const std::string_view folder = path.substr(0, path.size() - name.size());
  const bool is_listed = contains(small, "requirement") || folder == "requirements/" ||
                         folder.ends_with("/requirements/");
  if (is_listed && among({"txt", "in", "lock"}, last_part(name, '.'))) return requirements;
  return is_pip_tools_input(small) ? std::optional(requirements) : std::nullopt;
}

std::optional<Dependency> declared_version(std::string_view package, std::string_view text) {
  constexpr std::string_view kAssignment = "\n__version__ = \"";
  const std::size_t at = concat("\n", text).find(kAssignment);
  if (at == std::string::npos) return std::nullopt;
  std::string_view version = text.substr(at + kAssignment.size() - 1);
  version = version.substr(0, version.find('"'));
  Dependency copy = at_version(package, version, span_within(text, version));
  return copy.versions ? std::optional(std::move(copy)) : std::nullopt;
}

Dependencies read_dependencies(DependencyFile kind, std::string_view text) {
  switch (kind) {
    case DependencyFile::requirements: return read_requirements(text);
    case DependencyFile::pyproject: return read_pyproject(text);
    case DependencyFile::uv_settings: return read_uv_settings(text);
    case DependencyFile::pixi: return read_pixi(text);
    case DependencyFile::pipfile: return read_pipfile(text);
    case DependencyFile::setup_script: return read_setup_script(text);
    case DependencyFile::setup_config: return read_setup_config(text);
    case DependencyFile::conda_environment: return read_conda_environment(text);
    case DependencyFile::toml_lock: return read_toml_lock(text);
    case DependencyFile::pipfile_lock: return read_pipfile_lock(text);
    case DependencyFile::conda_lock: return read_conda_lock(text);
    case DependencyFile::dockerfile: return installs_in(dockerfile_as_shell(text));
    case DependencyFile::shell_script: return installs_in(text);
    case DependencyFile::script_header: return read_script_header(text);
  }
  return {};
}

}  // namespace trainargs
