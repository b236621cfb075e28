// What differs where arguments are written in Python: a constructor takes no stray keyword, an
// assignment passes by its checks, and code reads the fields again.
#include <algorithm>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/trainers.h"
#include "model/renames.h"
#include "rules/check.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

using python::AttributeRead;
using python::Guard;

/// A parser would refuse the type, but the library only compares such a field with its words.
bool is_only_compared(const Diagnostic& finding) {
  const std::optional<Field> field = find_field(finding.key);
  return finding.rule == Rule::wrong_type && field && info(*field).choices_unenforced;
}

void demote(Diagnostic& finding) {
  finding.severity = std::min(finding.severity, Severity::warning);
}

/// "line 7", or "cell 2, line 7".
std::string line_of(const Source& source, const Span& span) {
  const Position at = Locator(source).locate(span.begin);
  return concat(at.cell ? concat("cell ", std::to_string(at.cell->number), ", ") : "", "line ",
                std::to_string(at.line));
}

void stray_keywords(const Subject& subject, Diagnostics& findings) {
  const Config& config = subject.config();
  const Code& code = *config.code;
  for (const Entry& entry : config.entries()) {
    if (subject.is_own_key(entry.key) && !entry.key.field()) continue;
    if (is_field_of(config.class_name, entry.key) ||
        (config.own_class && config.own_class->declared.contains(entry.key)))
      continue;
    const auto guess = std::ranges::find_if(findings.all(), [&](const Diagnostic& found) {
      return found.rule == Rule::unknown_key && found.key == entry.key;
    });
    Diagnostic stray{Rule::unknown_key, Severity::error, std::string(entry.key), entry.key_span};
    if (guess != findings.all().end()) {
      if (!guess->fix.empty()) stray = *guess;
      findings.all().erase(guess);
    }
    if ((code.may_take_more || code.is_patched) && stray.fix.empty()) continue;
    stray.severity = Severity::error;
    stray.message = concat(code.symbol.empty() ? "the project's subclass of `" : "`",
                           last_part(config.class_name, '.'), "` takes no `", entry.key, "`");
    if (entry.key.field()) stray.help = "it is a field of `Seq2SeqTrainingArguments`";
    findings.all().push_back(std::move(stray));
  }
  // The guesses for a file of unknown class do not hold for the fields of a known one.
  std::erase_if(findings.all(), [&](const Diagnostic& found) {
    return found.rule == Rule::unknown_key && is_field_of(config.class_name, found.key);
  });
}

/// Only the call can stop the constructor. An assignment that can never take effect is an error
/// too.
void weigh_assignments(const Subject& subject, const Judging& judging, Diagnostics& findings) {
  const Code& code = *subject.config().code;
  const Diagnostics at_call = judge(*code.constructed, subject.sources(), judging);
  const auto fails_at_call = [&](const Diagnostic& finding) {
    return std::ranges::any_of(at_call.all(), [&](const Diagnostic& found) {
      return found.severity == Severity::error && found.rule == finding.rule &&
             found.key == finding.key;
    });
  };
  for (Diagnostic& finding : findings.all()) {
    if (finding.severity != Severity::error || fails_at_call(finding)) continue;
    const bool is_read = std::ranges::count(code.reads, finding.key, &AttributeRead::name) > 0;
    const std::optional<Field> field = find_field(finding.key);
    const Deprecation* deprecation = field ? deprecation_of(*field) : nullptr;
    const bool is_lost = finding.rule == Rule::removed_key && !is_read && deprecation &&
                         deprecation->kind != DeprecationKind::no_effect;
    if (finding.rule == Rule::removed_key)
      finding.message += ", so the Trainer ignores this assignment";
    if (!is_lost && finding.rule != Rule::invalid_choice) demote(finding);
  }
  for (const Diagnostic& found : at_call.all()) {
    if (found.severity != Severity::error || findings.mentions(found.rule, found.key)) continue;
    findings.all().push_back(found);
    findings.all().back().fix.clear();
    if (found.rule != Rule::invalid_choice) demote(findings.all().back());
  }
}

/// A ratio below 1 means the same as `warmup_steps`, and a ratio of 1 is hardly ever meant.
void offer_unknown_warmup(const Subject& subject, Diagnostic& finding) {
  const std::optional<Field> field = find_field(finding.key);
  const Deprecation* deprecation = field ? deprecation_of(*field) : nullptr;
  if (deprecation && deprecation->step == StepKind::warmup && finding.fix.empty() &&
      subject.written(*field) && subject.written(*field)->value.unknown() &&
      !subject.written(deprecation->successor) && has_taken_over(*deprecation, subject.release())) {
    finding.with_fix(rename_key(*subject.written(*field), name_of(deprecation->successor)), false);
  }
}

/// Renames the reads of a field with it, or else names them and withholds the fix.
void follow_reads(const Subject& subject, Diagnostic& finding) {
  const Code& code = *subject.config().code;
  const bool only_renames = finding.fix.size() == 1 && finding.fix[0].kind == Edit::Kind::rename;
  const std::string new_name(only_renames ? finding.fix[0].replacement.text() : "");
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> named;
  const auto name = [&](const AttributeRead& read) {
    if (named.size() < kMostNamed) named.push_back(line_of(subject.sources()[0], read.span));
  };
  bool breaks_a_read = false;
  for (const AttributeRead& read : code.reads) {
    if (read.name == new_name) finding.fix_is_safe = false;  // it would get another value
    if (read.name != finding.key) continue;
    if (only_renames && read.guard != Guard::deliberate) {
      finding.fix[0].places.push_back({read.span, {}});
      continue;
    }
    name(read);
    breaks_a_read = breaks_a_read || read.guard != Guard::deliberate;
  }
  for (const AttributeRead& read : code.possible_reads) {
    if (read.name == finding.key) name(read);
  }
  if (named.empty()) return;
  finding.with_more_help(concat("`.", finding.key, "` is read in ", join(named, " and ")));
  finding.fix_is_safe = false;
  if (breaks_a_read) finding.fix.clear();
}

void check_home(const Subject& subject, const ClassInfo& known, Diagnostics& findings) {
  const ReleaseSet versions = subject.stack().possible(known.library);
  ReleaseSet at_top;
  for (const VersionedName& home : known.homes) {
    if (!contains(home.name, ".")) at_top = at_top | home.versions;
  }
  // The class's own rules report one that no version has.
  if (at_top.empty() || (versions & known.versions).empty()) return;
  check_import(*subject.config().code, known.library, versions, at_top,
               home_of(known, versions.last()), findings);
}

/// Unsloth's classes take some keywords that TRL's have lost.
bool is_unsloths(const ClassInfo& known, std::string_view key) {
  const ClassInfo* patched = find_class(Library::unsloth, concat("Unsloth", known.name));
  return patched && !versions_declaring(*patched, key).empty();
}

}  // namespace

void check_call(const Subject& subject, const Judging& judging, Diagnostics& findings) {
  const Code& code = *subject.config().code;
  const ClassInfo* known = find_class(subject.config().class_name);
  if (known) check_home(subject, *known, findings);
  stray_keywords(subject, findings);
  if (known && code.is_patched) {
    std::erase_if(findings.all(),
                  [&](const Diagnostic& found) { return is_unsloths(*known, found.key); });
  }
  if (code.constructed) weigh_assignments(subject, judging, findings);
  for (Diagnostic& finding : findings.all()) {
    if (!finding.span.known) finding.span = code.span;
    const bool may_be_taken =
        code.may_take_more ||
        (code.is_patched && (is_about_a_name(finding) || finding.rule == Rule::subclass_fields));
    if (code.guard == Guard::catch_all || may_be_taken || is_only_compared(finding))
      demote(finding);
    if (code.may_take_more) finding.fix_is_safe = false;
    if (!is_about_a_name(finding)) continue;
    offer_unknown_warmup(subject, finding);
    follow_reads(subject, finding);
  }
}

void check_attributes(const Subject& subject, Diagnostics& findings) {
  const Code& code = *subject.config().code;
  for (const Entry& entry : subject.config().entries()) {
    const Field field = *entry.key.field();
    if (subject.release() <= info(field).releases.last() || subject.is_own_key(entry.key)) continue;
    const Deprecation& deprecation = *deprecation_of(field);
    const auto read = std::ranges::find_if(code.reads, [&](const AttributeRead& one) {
      return one.name == entry.key && one.guard == Guard::none;
    });
    const bool is_assigned = code.assigned.contains(entry.key);
    const bool fails =
        read != code.reads.end() && !is_assigned && !code.may_take_more && !code.is_patched;
    const Release gone{static_cast<std::uint8_t>(info(field).releases.last().index + 1)};
    Diagnostic& finding = findings.add(
        fails ? Severity::error : Severity::warning, Rule::removed_key, entry.key, entry.key_span,
        concat("the attribute `", entry.key, "` was removed in Transformers ", name_of(gone)));
    finding.with_help(std::string(deprecation.help));
    if (deprecation.successor != field)
      finding.with_help(concat("`", name_of(deprecation.successor), "` replaced it"));
    if (deprecation.step == StepKind::rename) {
      finding.with_fix(rename_key(entry, name_of(deprecation.successor)),
                       fails && !subject.release_is_guess());
    }
  }
}

}  // namespace trainargs
