// The fields of a known subclass, against the versions of its library.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/missing_names.h"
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
  /// A value that all versions refuse but those `taking` it.
  [[nodiscard]] Prediction crash_unless(ReleaseSet taking) const {
    return Versions(library(), versions, true)
        .unless(taking)
        .doubted_if(!is_certain, kUncertainClass)
        .doubted_if(subject.is_assigned(entry.key), kAssignedLater);
  }
  [[nodiscard]] VersionedKey key(bool matters = true) const {
    return {subject,
            entry,
            library(),
            layer.name,
            versions,
            having,
            {},
            matters,
            is_certain ? "" : "if it is your script's own, list it under `extra-fields`"};
  }
  [[nodiscard]] bool takes(std::string_view name) const {
    const std::optional<Field> field = find_field(name);
    return field ? has(subject.release(), *field)
                 : versions_declaring(layer, name).contains(versions.last());
  }
};

void offer_rename(const ClassArgument& a, std::string_view name, Finding& finding) {
  if (!a.takes(name) || a.subject.config().root.find(name) || a.entry.value.is_null()) return;
  // A field of Transformers may have been there all along, with another meaning.
  const bool may_mean_another = find_field(name) && !(a.having & a.versions).empty();
  offer_rename(a.subject, a.entry, name, finding, !may_mean_another);
}

void removed_key(const ClassArgument& a, Findings& findings) {
  const ClassDeprecation* deprecation = deprecation_of(a.layer, a.entry.key);
  const bool is_needless =
      deprecation && deprecation->kind != DeprecationKind::renamed &&
      (deprecation->kind == DeprecationKind::no_effect || is_idle(*deprecation, a.entry.value));
  Finding& finding = report_removed(a.key(!is_needless), findings);
  if (!deprecation) return;
  if (deprecation->kind == DeprecationKind::renamed) {
    finding.with_help(concat("it is now called `", deprecation->successor, "`"));
    offer_rename(a, deprecation->successor, finding);
  } else {
    finding.with_help(std::string(deprecation->help));
    if (!is_needless) finding.with_more_help(kChangesTraining);
    finding.with_fix(remove_entry(a.entry), is_needless);
  }
}

void too_new_key(const ClassArgument& a, Findings& findings) {
  Finding& finding =
      report_too_new(a.key(), describe(a.library(), a.versions - a.having), findings);
  for (const ClassDeprecation& deprecation : a.layer.deprecations) {
    if (deprecation.successor != a.entry.key || !a.takes(deprecation.field)) continue;
    finding.with_help(concat("it was called `", deprecation.field, "` before"));
    if (a.subject.may_fix_backwards()) offer_rename(a, deprecation.field, finding);
  }
}

void deprecated_key(const ClassArgument& a, Findings& findings) {
  const ClassDeprecation* deprecation = deprecation_of(a.layer, a.entry.key);
  if (!deprecation || deprecation->kind != DeprecationKind::renamed || a.entry.value.is_null())
    return;
  for (const Release version : a.versions) {
    if (!row_of(a.layer, deprecation->successor, version)) return;
  }
  Finding& finding =
      findings.add(kAdvice.of_name().doubted(a.key().doubt), Rule::deprecated_key, a.entry.key,
                   a.entry.key_span, concat("`", a.entry.key, "` is deprecated in ", a.layer.name));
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

void refused_text(const ClassArgument& a, Findings& findings) {
  const Value& value = a.entry.value;
  if (!value.string() || is_unknown(value) || among({"none", "null"}, lower(value.text()))) return;
  ReleaseSet taking;
  for (const ClassField& row : rows_of(a.layer, a.entry.key)) {
    if (takes_text(row, value)) taking = taking | row.versions;
  }
  if (taking.contains(a.versions.last())) return;
  const ClassField& row = *row_of(a.layer, a.entry.key, a.versions.last());
  const std::string where =
      concat("`", a.entry.key, "` in ", title_of(a.library(), a.versions.last()));
  if (row.choices.empty()) {
    findings.add(a.crash_unless(taking).of_type(), Rule::wrong_type, a.entry.key, value.span(),
                 concat(where, " takes a number, not ", brief(value)));
    return;
  }
  // A constructor that assigns to the field may be turning an old word into a new one.
  const Prediction crash =
      a.crash_unless(taking)
          .of_value()
          .resting_on(RunLink::library)
          .doubted_if(row.computed != Computed::never, "the class may turn it into one");
  findings
      .add(crash, Rule::invalid_choice, a.entry.key, value.span(),
           concat(brief(value), " is not a choice for ", where))
      .with_help(concat("the choices are ", join(split(row.choices), ", ")));
}

void check_argument(const ClassArgument& a, Findings& findings) {
  if (a.key().is_removed()) return removed_key(a, findings);
  const bool reaches_below =
      is_stated(a.subject.stack(), a.library()) && a.versions.first() < a.having.first();
  if (reaches_below || !a.having.contains(a.versions.last())) return too_new_key(a, findings);
  deprecated_key(a, findings);
  refused_text(a, findings);
}

void missing_class(const Subject& subject, const ClassInfo& layer, Findings& findings) {
  const Library library = layer.library;
  const ReleaseSet possible = subject.stack().possible(library);
  // A project cannot have meant a class that came after its pin, so that guess was wrong.
  if (!subject.recognized()->is_certain && !possible.empty() &&
      possible.last() < layer.versions.first())
    return;
  const Prediction crash = Versions(library, subject.stack())
                               .unless(layer.versions)
                               .resting_on(RunLink::arguments_class);
  findings
      .add(crash.doubted_if(!subject.recognized()->is_certain, kUncertainClass),
           Rule::subclass_fields, {}, {},
           concat(info(library).title, " ", describe(library, possible), " has no ", layer.name,
                  ", which these arguments are for"))
      .with_help(concat("it is in ", describe(library, layer.versions),
                        layer.help.empty() ? "" : "; ", layer.help));
}

}  // namespace

void check_class_keys(const Subject& subject, Findings& findings) {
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
        (is_elsewhere && !subject.is_closed()))
      continue;
    check_argument({subject, entry, layer, subclass.versions(layer), having, found->is_certain},
                   findings);
  }
}

}  // namespace trainargs
