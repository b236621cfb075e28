#include "rules/pins/pinned_versions.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "catalog/api.h"

namespace trainargs {
namespace {

/// That of the library, or else one that decides which of its versions are possible.
std::optional<Library> pinned_library_behind(const PinnedVersions& versions, Library library) {
  if (versions.target.named.has(library)) return std::nullopt;
  if (versions.deciding(library)) return library;
  const auto* other = std::ranges::find_if(
      kAllLibraries, [&](Library any) { return versions.deciding(any) != nullptr; });
  return other == kAllLibraries.end() ? std::nullopt : std::optional(*other);
}

}  // namespace

const Pin* PinnedVersions::deciding(Library library) const {
  const std::optional<Pin>& pin = pins[library];
  return pin && pin->versions != all_versions(library) && !target.named.has(library) ? &*pin
                                                                                     : nullptr;
}

Evidence library_evidence(const PinnedVersions& versions, const Config& config) {
  const auto doubted = [](const Pin& pin, std::string_view says, Library library) {
    return Evidence{Confidence::guessed,
                    concat(pin.place(), says, info(library).title, ", which may take it")};
  };
  const python::Module* whole =
      config.code && config.code->use == Code::Use::module ? config.code->module.get() : nullptr;
  for (const Library library : kAllLibraries) {
    const bool is_imported = whole && whole->program.packages.contains(info(library).package) &&
                             api_library(info(library).package);
    if (library != Library::transformers && library != Library::trl && !is_imported) continue;
    const std::optional<Pin>& pin = versions.pins[library];
    const std::optional<Pin>& repository = versions.pins.unknown_repository();
    const bool is_called =
        is_imported ||
        (config.code && config.code->symbol.starts_with(concat(info(library).package, ".")));
    if (pin && pin->is_fork) return doubted(*pin, " has its own ", library);
    if (versions.deciding(library) && pin->is_newer_than_catalog)
      return doubted(*pin, " pins a newer ", library);
    if (!pin && repository && is_called)
      return doubted(*repository, " may install a fork of ", library);
  }
  return {Confidence::declared};
}

void cite_pins(const PinnedVersions& versions, const Input& input, CheckOptions options,
               Diagnostics& findings) {
  const auto is_cited = [&](const Diagnostic& finding) {
    return finding.severity == Severity::error &&
           pinned_library_behind(versions, finding.claim.library);
  };
  if (versions.target.basis == VersionSource::installed ||
      std::ranges::none_of(findings.all(), is_cited)) {
    return;
  }
  options.stack = versions.target.named;
  std::set<std::pair<Rule, std::string>> anyway;
  const Diagnostics unpinned = check(input, options);
  for (const Diagnostic& finding : unpinned.all()) {
    if (finding.severity == Severity::error) anyway.emplace(finding.rule, finding.key);
  }
  std::map<Library, std::string> citations;
  for (Diagnostic& finding : findings.all()) {
    if (!is_cited(finding) || anyway.contains({finding.rule, finding.key})) continue;
    const Library library = *pinned_library_behind(versions, finding.claim.library);
    std::string& citation = citations[library];
    if (const Pin& pin = *versions.deciding(library); citation.empty()) {
      citation = concat(pin.place(), " pins ", info(library).title, " ",
                        library == Library::transformers ? describe(pin.versions)
                                                         : describe(library, pin.versions));
    }
    finding.with_more_help(citation);
  }
}

}  // namespace trainargs
