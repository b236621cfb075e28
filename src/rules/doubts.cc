#include "rules/doubts.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fsdp_keys.h"
#include "catalog/trainers.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

/// Code that looks a key up may pass it on under another name or type, and needs its old name.
void defer_to_reader(Diagnostic& finding, const KeyReaders& readers) {
  const auto reader = readers.find(finding.key);
  if (reader == readers.end()) return;
  if (is_about_a_name(finding)) finding.fix_is_safe = false;
  if (is_about_a_name(finding) || finding.rule == Rule::wrong_type)
    finding.with_doubt(concat(reader->second, " reads a setting of this name itself"));
}

const ClassInfo* class_in_code(const Config& config) {
  return config.code || config.command ? find_class(config.class_name) : nullptr;
}

bool is_marked_as_placeholder(std::string_view word) {
  const auto is_between = [&](std::string_view left, std::string_view right) {
    return word.size() > left.size() + right.size() && word.starts_with(left) &&
           word.ends_with(right);
  };
  return is_between("__", "__") || is_between("@", "@") || is_between("%", "%") ||
         is_between("<", ">") || contains(upper(word), "PLACEHOLDER");
}

/// Choices and FSDP's words are written in capitals too, so there it is rather a slip.
bool is_name_for_a_value(std::string_view word, const Diagnostic& finding) {
  const bool is_of_fsdp = contains(finding.key, "fsdp") || find_fsdp_key(finding.key);
  return finding.rule == Rule::wrong_type && !is_of_fsdp && is_upper(word[0]) &&
         upper(word) == word && std::ranges::all_of(word, is_word_character) &&
         !word_as_boolean(word) && word != "NONE";
}

bool is_placeholder_at(const Diagnostic& finding, const Sources& sources) {
  std::string_view word = text_at(sources, finding.span);
  if (word.size() > 2 && (word[0] == '"' || word[0] == '\'') && word.back() == word[0])
    word = word.substr(1, word.size() - 2);
  const Syntax syntax = sources[finding.span.source].syntax;
  // In a script, a name in capitals has rather lost its `$`.
  if (syntax == Syntax::shell) return is_marked_as_placeholder(word);
  if ((syntax != Syntax::json && syntax != Syntax::yaml) || word.size() < 2) return false;
  const bool is_format_field =
      word[0] == '{' && word.back() == '}' && word.size() > 2 &&
      std::ranges::all_of(word.substr(1, word.size() - 2), is_word_character);
  return is_marked_as_placeholder(word) || word[0] == '$' || is_format_field ||
         is_name_for_a_value(word, finding);
}

}  // namespace

void temper(Diagnostics& findings, const Config& config) {
  // Hydra's own reader takes 1e-5 for a float.
  if (config.is_composed)
    std::erase_if(findings.all(),
                  [](const Diagnostic& found) { return found.rule == Rule::yaml_exponent; });
  for (Diagnostic& finding : findings.all()) {
    if (config.key_readers) defer_to_reader(finding, *config.key_readers);
    if (config.standing == Standing::likely)
      finding.severity = std::min(finding.severity, Severity::warning);
    const bool changes_key = std::ranges::any_of(
        finding.fix, [](const Edit& edit) { return edit.kind != Edit::Kind::replace; });
    if (config.standing == Standing::likely || (config.is_composed && changes_key))
      finding.fix_is_safe = false;
  }
}

bool may_mean_another_class(const Config& config, const Stack& stack) {
  const ClassInfo* known = class_in_code(config);
  if (!known) return false;
  const ReleaseSet others = versions_using(known->library, known->name) - known->versions;
  return !(others & stack.possible(known->library)).empty();
}

void drop_keys_of_missing_class(Diagnostics& findings, const Config& config, const Stack& stack) {
  const ClassInfo* known = class_in_code(config);
  if (!known || !(stack.possible(known->library) & known->versions).empty()) return;
  std::erase_if(findings.all(),
                [](const Diagnostic& found) { return found.rule == Rule::unknown_key; });
}

void excuse_placeholders(Diagnostics& findings, const Sources& sources) {
  constexpr std::array kOfValues{Rule::wrong_type, Rule::invalid_choice, Rule::invalid_flag,
                                 Rule::invalid_launcher_flag, Rule::invalid_launch_config};
  for (Diagnostic& finding : findings.all()) {
    if (finding.severity != Severity::error || !finding.span.known ||
        std::ranges::count(kOfValues, finding.rule) == 0 || !is_placeholder_at(finding, sources))
      continue;
    finding.fix.clear();
    finding.with_doubt("if it is a placeholder, fill it in before the run");
  }
}

}  // namespace trainargs
