// The fields of a known subclass, against the versions of its library.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/rules.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

/// One entry that some version of the class takes.
struct ClassArgument {
  const Subject& subject;
  const Entry& entry;
  const ClassInfo& layer;
  ReleaseSet versions;  // that the run may meet
  ReleaseSet having;
  bool is_certain;  // of the class

  [[nodiscard]] Library library() const { return layer.library; }
  [[nodiscard]] std::string version_name(Release version) const {
    return concat(info(library()).title, " ", info(library(), version).first);
  }
  /// What all versions refuse is an error, if the class is certain.
  [[nodiscard]] Severity severity(ReleaseSet taking) const {
    return is_certain && (taking & versions).empty() ? Severity::error : Severity::warning;
  }
  [[nodiscard]] bool takes(std::string_view name) const {
    const std::optional<Field> field = find_field(name);
    return field ? has(subject.release(), *field)
                 : versions_declaring(layer, name).contains(versions.last());
  }
};

Release first_after(ReleaseSet versions, ReleaseSet earlier) {
  while (versions.first() <= earlier.last()) ++versions;
  return versions.first();
}

void offer_rename(const ClassArgument& a, std::string_view name, Diagnostic& finding) {
  if (!a.takes(name) || a.subject.config().root.find(name) || a.entry.value.is_null()) return;
  // A field of Transformers may have been there all along, with another meaning.
  const bool all_take_it = find_field(name)
                               ? (a.having & a.versions).empty()
                               : (a.versions - versions_declaring(a.layer, name)).empty();
  finding.with_fix(rename_key(a.entry, name), a.is_certain && all_take_it);
}

void removed_key(const ClassArgument& a, Diagnostics& findings) {
  ReleaseSet earlier;
  for (const Release version : a.having) {
    if (version < a.versions.last()) earlier = earlier | ReleaseSet::of(version);
  }
  Diagnostic& finding =
      findings.add(a.severity(a.having), Rule::removed_key, a.entry.key, a.entry.key_span,
                   concat("`", a.entry.key, "` was removed from ", a.layer.name, " in ",
                          a.version_name(first_after(a.layer.versions, earlier))));
  const ClassDeprecation* deprecation = deprecation_of(a.layer, a.entry.key);
  if (!deprecation) return;
  if (deprecation->kind == DeprecationKind::renamed) {
    finding.with_help(concat("it is now called `", deprecation->successor, "`"));
    offer_rename(a, deprecation->successor, finding);
  } else {
    finding.with_help(std::string(deprecation->help));
    if (deprecation->kind == DeprecationKind::no_effect || is_idle(*deprecation, a.entry.value))
      finding.with_fix(remove_entry(a.entry), false);
  }
  if (!a.is_certain)
    finding.with_more_help("if it is your script's own, list it under `extra-fields`");
}

void too_new_key(const ClassArgument& a, Diagnostics& findings) {
  Diagnostic& finding =
      findings.add(a.severity(a.having), Rule::too_new_key, a.entry.key, a.entry.key_span,
                   concat("`", a.entry.key, "` arrives in ", a.layer.name, " with ",
                          a.version_name(a.having.first()), "; ",
                          describe(a.library(), a.versions - a.having), " does not have it"));
  for (const ClassDeprecation& deprecation : a.layer.deprecations) {
    if (deprecation.successor != a.entry.key || !a.takes(deprecation.field)) continue;
    finding.with_help(concat("it was called `", deprecation.field, "` before"));
    offer_rename(a, deprecation.field, finding);
  }
}

void deprecated_key(const ClassArgument& a, Diagnostics& findings) {
  const ClassDeprecation* deprecation = deprecation_of(a.layer, a.entry.key);
  if (!deprecation || deprecation->kind != DeprecationKind::renamed || a.entry.value.is_null())
    return;
  for (const Release version : a.versions) {
    if (!row_of(a.layer, deprecation->successor, version)) return;
  }
  Diagnostic& finding =
      findings.warning(Rule::deprecated_key, a.entry.key, a.entry.key_span,
                       concat("`", a.entry.key, "` is deprecated in ", a.layer.name));
  offer_rename(a, deprecation->successor,
               finding.with_help(concat("it is now called `", deprecation->successor, "`")));
}

/// Annotations are loose about numbers, null and lists, so only text is held against them.
bool takes_text(const ClassField& row, const Value& value) {
  if (!row.choices.empty()) return among(split(row.choices), value.text());
  const bool is_for_numbers = (row.types & (kIntegerType | kNumberType)) != 0;
  return row.types == 0 || (row.types & ~(kNullType | kIntegerType | kNumberType)) != 0 ||
         !is_for_numbers || parse_number(value.text());
}

void refused_text(const ClassArgument& a, Diagnostics& findings) {
  const Value& value = a.entry.value;
  if (!value.string() || is_unknown(value) || among({"none", "null"}, lower(value.text()))) return;
  ReleaseSet taking;
  for (const ClassField& row : rows_of(a.layer, a.entry.key)) {
    if (takes_text(row, value)) taking = taking | row.versions;
  }
  if (taking.contains(a.versions.last())) return;
  const ClassField& row = *row_of(a.layer, a.entry.key, a.versions.last());
  const std::string where = concat("`", a.entry.key, "` in ", a.version_name(a.versions.last()));
  if (row.choices.empty()) {
    findings.add(a.severity(taking), Rule::wrong_type, a.entry.key, value.span(),
                 concat(where, " takes a number, not ", brief(value)));
    return;
  }
  // A constructor that assigns to the field may be turning an old word into a new one.
  const Severity severity =
      row.computed == Computed::never ? a.severity(taking) : Severity::warning;
  findings
      .add(severity, Rule::invalid_choice, a.entry.key, value.span(),
           concat(brief(value), " is not a choice for ", where))
      .with_help(concat("the choices are ", join(split(row.choices), ", ")));
}

void check_argument(const ClassArgument& a, Diagnostics& findings) {
  const ReleaseSet stated = a.subject.stack()[a.library()];
  const bool is_range = !stated.empty() && stated != all_versions(a.library());
  if (!a.having.contains(a.versions.last())) {
    if (a.having.first() < a.versions.last()) return removed_key(a, findings);
    return too_new_key(a, findings);
  }
  if (is_range && a.versions.first() < a.having.first()) return too_new_key(a, findings);
  deprecated_key(a, findings);
  refused_text(a, findings);
}

void missing_class(const Subject& subject, const ClassInfo& layer, Diagnostics& findings) {
  const Library library = layer.library;
  const ReleaseSet possible = subject.stack().possible(library);
  // A project cannot have meant a class that came after its pin, so that guess was wrong.
  if (!subject.recognized()->is_certain && !possible.empty() &&
      possible.last() < layer.versions.first())
    return;
  findings
      .add(subject.recognized()->is_certain ? Severity::error : Severity::warning,
           Rule::subclass_fields, {}, {},
           concat(info(library).title, " ", describe(library, possible), " has no ", layer.name,
                  ", which these arguments are for"))
      .with_help(concat("it is in ", describe(library, layer.versions),
                        layer.help.empty() ? "" : "; ", layer.help));
}

}  // namespace

void check_class_keys(const Subject& subject, Diagnostics& findings) {
  const Recognized* found = subject.recognized();
  if (!found) return;
  const Subclass& subclass = found->subclass;
  const ClassInfo& layer = *subclass.layers().back();
  // No deprecations say what became of a framework's keys, and its patch releases add some.
  if (info(subclass.info().library).is_framework) return;
  if (subclass.versions(layer).empty()) return missing_class(subject, layer, findings);
  for (const Entry& entry : subject.config().entries()) {
    const ReleaseSet having = versions_declaring(layer, entry.key);
    const bool is_elsewhere =
        !(versions_with(info(layer.library).recipe_keys, entry.key) & subclass.versions(layer))
             .empty() ||
        (&layer != &subclass.info() && !versions_declaring(subclass.info(), entry.key).empty());
    if (having.empty() || entry.key.field() || subject.is_own_key(entry.key) ||
        (is_elsewhere && !subject.config().code))
      continue;
    check_argument({subject, entry, layer, subclass.versions(layer), having, found->is_certain},
                   findings);
  }
}

}  // namespace trainargs
