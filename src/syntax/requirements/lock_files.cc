// The files in which a tool has written down each version.
#include "base/failure.h"
#include "base/text.h"
#include "syntax/json/json.h"
#include "syntax/requirements/package_url.h"
#include "syntax/requirements/readers.h"
#include "syntax/requirements/requirement.h"
#include "syntax/requirements/toml_file.h"

namespace trainargs {
namespace {

/// Where uv, PDM, Poetry and pylock.toml name a package's repository.
std::string_view locked_repository(TomlView package) {
  for (const std::string_view path : {"source.git", "git", "vcs.url"}) {
    if (package.at_path(path)) return toml_text(package.at_path(path));
  }
  return toml_text(package["source"]["type"]) == "git" ? toml_text(package["source"]["url"]) : "";
}

std::string_view member_text(const Value& mapping, std::string_view key) {
  const Value* member = mapping.find(key);
  return member ? member->text() : "";
}

}  // namespace

Dependencies read_toml_lock(std::string_view text) {
  const TomlFile file(text);
  Dependencies found;
  for (const std::string_view list : {"package", "packages"}) {
    for (const TomlView package : toml_items(file.root()[list])) {
      const TomlView version = package["version"];
      found.all.push_back(at_version(toml_text(package["name"]), toml_text(version),
                                     file.span(version ? version : package["name"])));
      found.all.back().is_fork = is_fork_at(locked_repository(package));
    }
  }
  return found;
}

Dependencies read_pipfile_lock(std::string_view text) {
  Diagnostics unheeded;
  const Value root = read_json(text, 0, unheeded);
  Dependencies found;
  for (const std::string_view section : {"default", "develop"}) {
    const Value* packages = root.find(section);
    if (!packages || !packages->mapping()) continue;
    for (const Entry& entry : *packages->mapping()) {
      const Value* version = entry.value.find("version");
      found.all.push_back(
          version ? with_specifier(entry.key, version->text(), Notation::pip, version->span())
                  : at_revision(entry.key, member_text(entry.value, "git"),
                                member_text(entry.value, "ref"), entry.key_span));
    }
  }
  return found;
}

/// These are YAML, but often beyond its limit. Each package's URL has a line, and says all.
Dependencies read_conda_lock(std::string_view text) {
  Dependencies found;
  bool has_version = false;
  for (const std::string_view line : split(text, "\r\n")) {
    const std::vector<std::string_view> words = split(line);
    if (line.starts_with("<<<<<<<")) {
      throw ReadFailure(Rule::syntax_error, "a merge has left a conflict here", {},
                        span_within(text, line));
    }
    has_version = has_version || line.starts_with("version:");
    if (words.size() > 1 && among({"conda:", "pypi:", "url:"}, words[words.size() - 2]))
      found.all.push_back(at_url({}, words.back(), span_within(text, words.back())));
  }
  if (!has_version)
    throw ReadFailure(Rule::syntax_error, "this is no lock file: it lacks the `version` of one");
  return found;
}

}  // namespace trainargs
