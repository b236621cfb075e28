#include "report/pins_report.h"

#include <algorithm>

#include "base/utf8.h"

namespace trainargs {
namespace {

Release after(Release version) { return {static_cast<std::uint8_t>(version.index + 1)}; }

/// ">=4.31,!=4.40.*,<4.46".
std::string specifier_of(Library library, ReleaseSet versions) {
  std::vector<std::string> clauses;
  if (versions.first().index > 0)
    clauses.push_back(concat(">=", info(library, versions.first()).first));
  for (const Release version : all_versions(library) - versions) {
    if (version < versions.first() || version > versions.last()) continue;
    const LibraryVersion& gap = info(library, version);
    const bool is_whole_minor = std::ranges::count(gap.first, '.') == 1;
    clauses.push_back(concat("!=", gap.first, is_whole_minor ? ".*" : ""));
    if (gap.last != gap.first) clauses.push_back(concat("!=", gap.last));
  }
  if (versions.last() != newest(library))
    clauses.push_back(concat("<", info(library, after(versions.last())).first));
  return join(clauses, ",");
}

/// Why the version beside the allowed ones is not among them.
std::string cause_of_bound(const CodeVersions& found, Library library, Release beside) {
  const Limit* cause = nullptr;
  for (const Limit& limit : found.limits) {
    const bool binds = limit.library == library && limit.refusing.contains(beside) &&
                       (limit.refusing & found.stack[library]).empty();
    if (binds && (!cause || (cause->is_guessed && !limit.is_guessed))) cause = &limit;
  }
  // The message of a name speaks of its removal, and the versions before its arrival lack it too.
  if (cause && beside < found.stack[library].first() &&
      cause->refusing.last() > found.stack[library].last())
    return concat(cause->place, ": ", info(library, beside).first,
                  " does not yet have what this line uses");
  return cause
             ? concat(cause->place, ": ", cause->cause)
             : concat(info(library, beside).first, " does not work with the other libraries here");
}

Mapping bounds_of(const CodeVersions& found, Library library) {
  const ReleaseSet versions = found.stack[library];
  Mapping bounds;
  if (versions.first().index > 0) {
    const Release below{static_cast<std::uint8_t>(versions.first().index - 1)};
    bounds.push_back({"lower", cause_of_bound(found, library, below)});
  }
  if (versions.last() != newest(library))
    bounds.push_back({"upper", cause_of_bound(found, library, after(versions.last()))});
  return bounds;
}

}  // namespace

std::string pins_report(const CodeVersions& found, const Style& style) {
  std::string text;
  List requirements;
  for (const Library library : kCoreLibraries) {
    if (!found.stack.has(library)) continue;
    const std::string specifier = specifier_of(library, found.stack[library]);
    const Mapping bounds = bounds_of(found, library);
    for (const Entry& bound : style.verbose ? bounds : Mapping())
      text += concat("# ", bound.key, " bound: ", printable(bound.value.text()), "\n");
    text += concat(info(library).package, specifier, "\n");
    requirements.emplace_back(
        Mapping{{"package", info(library).package}, {"specifier", specifier}, {"bounds", bounds}});
  }
  if (style.format != Format::json) return text;
  return json_document(Mapping{{"report_version", kReportVersion}, {"requirements", requirements}});
}

std::string unmet_limits(const CodeVersions& found) {
  NameSet lines;
  for (const Limit& limit : found.unmet) {
    lines.insert(concat(printable(limit.place), ": no ", info(limit.library).title,
                        " runs both this and the rest: ", printable(limit.cause), "\n"));
  }
  return join(lines, "");
}

}  // namespace trainargs
