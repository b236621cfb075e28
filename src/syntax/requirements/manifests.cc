// The TOML that people write: pyproject.toml, uv.toml, pixi.toml, Pipfile and a script's header.
#include <algorithm>

#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "syntax/requirements/package_url.h"
#include "syntax/requirements/readers.h"
#include "syntax/requirements/requirement.h"
#include "syntax/requirements/toml_file.h"

namespace trainargs {
namespace {

class Manifest {
 public:
  explicit Manifest(std::string_view text) : file_(text) {}

  [[nodiscard]] TomlView operator[](std::string_view dotted) const {
    return file_.root().at_path(dotted);
  }
  [[nodiscard]] TomlView root() const { return file_.root(); }
  Dependencies take() { return std::move(found_); }

  void read_list(TomlView list, std::string_view group = {}) {
    for (const TomlView item : toml_items(list)) {
      std::optional<Dependency> dependency = parse_requirement(toml_text(item), file_.span(item));
      if (!dependency) continue;
      dependency->group = group;
      found_.all.push_back(std::move(*dependency));
    }
  }

  /// `name = "^1.2"`, `name = {version = "^1.2", python = "<3.9"}`, or a list of such tables.
  void read_table(TomlView table, Notation notation, std::string_view group = {}) {
    for (const auto& [name, alternatives] : toml_members(table)) {
      for (const TomlView item : toml_items(alternatives)) {
        Dependency one = member(name, item, notation);
        one.group = item["optional"].value_or(false) ? "optional" : group;
        one.is_conditional = alternatives.is_array() || item["markers"] || item["marker"] ||
                             item["python"] || item["platform"] || item["sys_platform"];
        found_.all.push_back(std::move(one));
      }
    }
  }

  void include(TomlView paths) {
    for (const TomlView path : toml_items(paths))
      found_.includes.push_back({std::string(toml_text(path)), file_.span(path)});
  }

  /// pip knows nothing of uv's sources and overrides, so what was asked for stays possible.
  void read_uv(TomlView uv) {
    read_list(uv["constraint-dependencies"]);
    const std::size_t first = found_.all.size();
    read_list(uv["override-dependencies"]);
    for (const auto& [name, sources] : toml_members(uv["sources"])) {
      for (const TomlView source : toml_items(sources)) {
        if (source["git"] || source["path"] || source["url"])
          found_.all.push_back(member(name, source, Notation::pip));
      }
    }
    for (Dependency& one : std::span(found_.all).subspan(first)) one.overrides = true;
  }

  void read_pixi(TomlView pixi, std::string_view feature = {}) {
    read_pixi_tables(pixi, feature);
    const std::size_t first = found_.all.size();
    for (const auto& [platform, tables] : toml_members(pixi["target"]))
      read_pixi_tables(tables, feature);
    for (Dependency& one : std::span(found_.all).subspan(first)) one.is_conditional = true;
    if (!feature.empty()) return;
    for (const auto& [name, tables] : toml_members(pixi["feature"]))
      read_pixi(tables, name.empty() ? "feature" : name);
  }

 private:
  void read_pixi_tables(TomlView tables, std::string_view feature) {
    read_table(tables["dependencies"], Notation::conda, feature);
    read_table(tables["pypi-dependencies"], Notation::poetry, feature);
  }

  [[nodiscard]] Dependency member(std::string_view name, TomlView item, Notation notation) const {
    const auto first_of = [&](std::initializer_list<std::string_view> keys) {
      const auto* key = std::ranges::find_if(keys, [&](auto one) { return item[one].is_string(); });
      return key == keys.end() ? std::string_view() : toml_text(item[*key]);
    };
    const std::string_view repository = first_of({"git"});
    const std::string_view revision = first_of({"tag", "rev", "ref", "branch"});
    const Span span = file_.span(item);
    if (!repository.empty()) {
      return revision.empty() ? at_url(name, concat("git+", repository), span)
                              : at_revision(name, repository, revision, span);
    }
    if (const std::string_view url = first_of({"url", "file", "path"}); !url.empty())
      return at_url(name, url, span);
    const TomlView version = item.is_table() ? item["version"] : item;
    return with_specifier(name, toml_text(version), notation, version ? file_.span(version) : span);
  }

  TomlFile file_;
  Dependencies found_;
};

/// The TOML between `# /// script` and `# ///`, with blanks for all that is not, up to its end.
std::string header_as_toml(std::string_view code) {
  constexpr std::string_view kOpening = "# /// script";
  const std::size_t opening = os::find_linearly(code, kOpening);
  if (opening == kNone || line_start(code, opening) != opening) return {};
  std::string toml(code.substr(0, opening + kOpening.size()));
  std::ranges::replace_if(
      toml, [](char c) { return c != '\n'; }, ' ');
  std::size_t closing = 0;
  for (bool is_first = true; toml.size() < code.size(); is_first = false) {
    const std::size_t at = toml.size();
    const std::size_t next = std::min(code.find('\n', at), code.size() - 1) + 1;
    const std::string_view line = code.substr(at, next - at);
    if (is_first ? !trim(line).empty() : !line.starts_with('#')) break;
    if (trim(line) == "# ///") closing = at;
    toml += is_first ? std::string(line) : concat(" ", line.substr(1));
  }
  toml.resize(closing);  // a block that is not closed is none
  return toml;
}

}  // namespace

Dependencies read_pyproject(std::string_view text) {
  Manifest file(text);
  file.read_list(file["project.dependencies"]);
  for (const std::string_view groups :
       {"project.optional-dependencies", "dependency-groups", "tool.pdm.dev-dependencies"}) {
    for (const auto& [group, list] : toml_members(file[groups])) file.read_list(list, group);
  }
  file.read_table(file["tool.poetry.dependencies"], Notation::poetry);
  file.read_table(file["tool.poetry.dev-dependencies"], Notation::poetry, "dev");
  for (const auto& [group, table] : toml_members(file["tool.poetry.group"]))
    file.read_table(table["dependencies"], Notation::poetry, group);
  file.include(file["tool.setuptools.dynamic.dependencies.file"]);
  file.read_pixi(file["tool.pixi"]);
  file.read_uv(file["tool.uv"]);
  return file.take();
}

Dependencies read_uv_settings(std::string_view text) {
  Manifest file(text);
  file.read_uv(file.root());
  return file.take();
}

Dependencies read_pixi(std::string_view text) {
  Manifest file(text);
  file.read_pixi(file.root());
  return file.take();
}

Dependencies read_pipfile(std::string_view text) {
  Manifest file(text);
  // Poetry's notation is pip's and more, with the "*" that these have too.
  file.read_table(file["packages"], Notation::poetry);
  file.read_table(file["dev-packages"], Notation::poetry, "dev");
  return file.take();
}

Dependencies read_script_header(std::string_view code) {
  const std::string toml = header_as_toml(code);
  if (toml.empty()) return {};
  Manifest file(toml);
  file.read_list(file["dependencies"]);
  file.read_uv(file["tool.uv"]);
  return file.take();
}

}  // namespace trainargs
