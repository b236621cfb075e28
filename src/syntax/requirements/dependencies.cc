#include "syntax/requirements/dependencies.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "syntax/requirements/requirement.h"
#include "syntax/yaml/yaml.h"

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

/// `conda-forge::transformers=4.36.2=pyhd8ed1ab_0`, `transformers >=4.36`.
Dependency conda_dependency(std::string_view text, const Span& span) {
  text = last_part(text, ':');
  const std::string_view name = text.substr(0, text.find_first_of(" <>=!~["));
  std::string_view versions = trim(text.substr(name.size()));
  // A build's name may follow an exact version.
  if (const std::size_t number = versions.find_first_not_of('=');
      number != std::string_view::npos && is_digit(versions[number]) &&
      versions.find_first_of(",|") == std::string_view::npos) {
    versions = versions.substr(0, versions.find_first_of("= ", number));
  }
  return {normalized_package(name), parse_specifier(versions, Notation::conda), span};
}

Dependencies read_conda_environment(std::string_view text) {
  Value root;
  try {
    Diagnostics unheeded;
    root = read_yaml(text, 0, unheeded).root;
  } catch (const ReadFailure&) {
    return {};
  }
  const Value* listed = root.find("dependencies");
  if (!listed || !listed->list()) return {};
  Dependencies found;
  for (const Value& item : *listed->list()) {
    if (item.string()) found.all.push_back(conda_dependency(item.text(), item.span()));
    const Value* pip = item.find("pip");
    if (!pip || !pip->list()) continue;
    for (const Value& line : *pip->list()) read_requirement_line(line.text(), line.span(), found);
  }
  return found;
}

}  // namespace

std::optional<DependencyFile> dependency_file_kind(std::string_view path) {
  const std::string_view name = last_part(path, '/');
  if (name == "pyproject.toml") return DependencyFile::pyproject;
  if (name == "setup.py") return DependencyFile::setup_script;
  if (name == "setup.cfg") return DependencyFile::setup_config;
  if (among({"uv.lock", "poetry.lock"}, name)) return DependencyFile::lock;
  if (among({"environment.yml", "environment.yaml"}, name))
    return DependencyFile::conda_environment;
  const std::string_view folder = path.substr(0, path.size() - name.size());
  const bool is_listed = contains(lower(name), "requirement") || folder == "requirements/" ||
                         folder.ends_with("/requirements/");
  if (is_listed && name.ends_with(".txt")) return DependencyFile::requirements;
  return std::nullopt;
}

std::optional<Dependency> declared_version(std::string_view package, std::string_view text) {
  constexpr std::string_view kAssignment = "\n__version__ = \"";
  const std::size_t at = concat("\n", text).find(kAssignment);
  if (at == std::string::npos) return std::nullopt;
  std::string_view version = text.substr(at + kAssignment.size() - 1);
  version = version.substr(0, version.find('"'));
  std::optional<VersionRange> range = parse_specifier(concat("==", version), Notation::pip);
  if (!range) return std::nullopt;
  return Dependency{std::string(package), std::move(range), span_within(text, version)};
}

Dependencies read_dependencies(DependencyFile kind, std::string_view text) {
  switch (kind) {
    case DependencyFile::requirements: return read_requirements(text);
    case DependencyFile::pyproject: return read_pyproject(text);
    case DependencyFile::setup_script: return read_setup_script(text);
    case DependencyFile::setup_config: return read_setup_config(text);
    case DependencyFile::conda_environment: return read_conda_environment(text);
    case DependencyFile::lock: return read_lock_file(text);
  }
  return {};
}

}  // namespace trainargs
