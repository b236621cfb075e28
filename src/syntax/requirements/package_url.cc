#include "syntax/requirements/package_url.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

std::string_view without_extension(std::string_view path) {
  for (const std::string_view extension : {".whl", ".tar.gz", ".zip", ".tar.bz2", ".conda"}) {
    if (path.ends_with(extension)) return path.substr(0, path.size() - extension.size());
  }
  return path;
}

/// Without the host, which may have a user before an `@`, and without query and fragment.
std::string_view path_of_url(std::string_view url) {
  url = url.substr(0, url.find_first_of("?#"));
  const std::size_t scheme = url.find("://");
  return scheme == kNone ? url : url.substr(std::min(url.find('/', scheme + 3), url.size()));
}

std::string_view url_parameter(std::string_view url, std::string_view name) {
  for (const std::string_view part : split(url, "?#&")) {
    if (part.starts_with(name)) return part.substr(name.size());
  }
  return {};
}

/// `sentence_transformers-3.0.1-py3-none-any`, `sentence-transformers-3.0.1`.
Dependency in_package_file(std::string_view name, std::string_view stem, const Span& span) {
  std::size_t dash = stem.find('-');
  while (dash != kNone && !(dash + 1 < stem.size() && is_digit(stem[dash + 1])))
    dash = stem.find('-', dash + 1);
  const std::string_view rest = dash == kNone ? "" : stem.substr(dash + 1);
  Dependency found = at_version(name.empty() ? stem.substr(0, dash) : name,
                                rest.substr(0, rest.find_first_of("-%")), span);
  if (!found.versions) found.specifier.clear();
  return found;
}

}  // namespace

bool is_fork_at(std::string_view url) {
  return !url.empty() && !among(split(lower(url), "/:"), "huggingface");
}

bool names_package_file(std::string_view path) { return without_extension(path) != path; }

Dependency at_revision(std::string_view name, std::string_view repository,
                       std::string_view revision, const Span& span) {
  constexpr std::string_view kBranchOfPatches = "-release";  // v4.36-release
  std::string version(last_part(revision, '/'));
  if (version.ends_with(kBranchOfPatches))
    version.replace(version.size() - kBranchOfPatches.size(), kNone, ".*");
  Dependency found = at_version(name, contains(version, ".") ? version : "", span);
  found.specifier = found.versions ? concat("@", revision) : "";
  found.is_fork = is_fork_at(repository);
  return found;
}

Dependency at_url(std::string_view name, std::string_view url, const Span& span) {
  const std::string_view egg = url_parameter(url, "egg=");
  if (name.empty()) name = egg.substr(0, egg.find_first_of("[=<>"));
  const std::string_view path = path_of_url(url);
  const std::size_t snapshot =
      std::min({path.find("/archive/"), path.find("/tarball/"), path.find("/zipball/")});
  if (snapshot == kNone && names_package_file(path))
    return in_package_file(name, without_extension(last_part(path, '/')), span);

  const std::size_t end = std::min({snapshot, path.find('@'), path.size()});
  std::string_view project = path.substr(0, end);
  if (project.ends_with('/')) project.remove_suffix(1);
  if (project.ends_with(".git")) project = project.substr(0, project.rfind('.'));
  std::string_view revision = without_extension(path.substr(std::min(end + 1, path.size())));
  if (snapshot != kNone) revision = last_part(revision, '/');
  for (const std::string_view key : {"tag=", "rev="}) {
    if (revision.empty()) revision = url_parameter(url, key);
  }
  const bool is_repository = snapshot != kNone || contains(url, "git+") || url.starts_with("git:");
  return at_revision(name.empty() ? last_part(project, '/') : name, is_repository ? url : "",
                     revision, span);
}

}  // namespace trainargs
