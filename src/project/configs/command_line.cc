#include "project/configs/command_line.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "catalog/stack.h"
#include "secrets/secrets.h"
#include "syntax/numbers.h"
#include "syntax/tree_builder.h"

namespace trainargs {
namespace {

/// argparse takes any unique prefix. A much shorter one is more likely a flag of the script's own.
std::optional<Field> completed(std::string_view prefix) {
  constexpr std::size_t kMostMissing = 2;
  constexpr std::size_t kShortest = 8;
  if (prefix.size() < kShortest) return std::nullopt;
  std::optional<Field> found;
  for (const Field field : kAllFields) {
    const std::string_view name = name_of(field);
    if (name[0] != prefix[0] || !name.starts_with(prefix)) continue;
    if (found) return std::nullopt;
    found = field;
  }
  const bool near = found && name_of(*found).size() <= prefix.size() + kMostMissing;
  return near ? found : std::nullopt;
}

/// The widest reading among the releases; `check` holds each flag against the one in question.
Value field_value(Field field, const Word& word) {
  const FieldEra& era = era_of(field, kLatest);
  FlagKind kind = era.flag == FlagKind::integer ? FlagKind::number : era.flag;
  if (info(field).takes_words && among({"true", "false"}, lower(word.text)))
    kind = FlagKind::boolean;
  std::optional<Value> value = parse_flag_word(word.text, kind);
  if (!value) return word.text;
  // Counts are written as integers, though argparse hands some on as floats.
  const bool is_count = era.flag == FlagKind::integer || name_of(field).ends_with("_steps");
  if (std::optional<Value> integer = parse_integer(word.text); integer && is_count) return *integer;
  return std::move(*value);
}

Value flag_value(const Flag& flag, const FlagMeaning& meaning, const Sources& sources) {
  if (flag.words.empty()) {
    Span span = flag.name_span;
    span.form = Form::block;
    return Value(!meaning.negated).at(span);
  }
  Span span = flag.words.front().span;
  span.end = std::max(span.end, flag.words.back().span.end);
  if (flag.words.size() > 1) span.form = Form::block;
  const FlagKind kind = meaning.field ? era_of(*meaning.field, kLatest).flag : FlagKind::list;
  const bool takes_many = kind == FlagKind::list || meaning.field == Field::report_to;
  List values;
  for (const Word& word : flag.words) {
    if (!word.is_known()) {
      return Value(Unknown{Unknown::Kind::expansion, std::string(text_at(sources, word.span))})
          .at(span);
    }
    values.push_back(
        (meaning.field ? field_value(*meaning.field, word) : guess_flag_value(word.text))
            .at(word.span));
    if (!takes_many) break;
  }
  if (values.size() > 1 || (meaning.field && kind == FlagKind::list && !values[0].boolean())) {
    return Value(std::move(values)).at(span);
  }
  return std::move(values[0]);
}

/// A word that is nothing but an expansion, and is no flag's first value, may hold more flags.
bool hides_flags(const Flag& flag) {
  const std::optional<Field> field = meaning_of(flag).field;
  const bool stands_alone = !field || era_of(*field, kLatest).flag == FlagKind::on_off;
  for (std::size_t i = stands_alone && !flag.attached ? 0 : 1; i < flag.words.size(); ++i) {
    if (flag.words[i].text == std::string{kUnknownPart} && (i > 0 || field)) return true;
  }
  return false;
}

}  // namespace

FlagMeaning meaning_of(const Flag& flag) {
  const std::string name = with_underscores(flag.name);
  if (const std::optional<Field> field = find_field(name)) return {field};
  if (name.starts_with("no_")) {
    const std::optional<Field> field = find_field(std::string_view(name).substr(3));
    if (field && (era_of(*field, kLatest).types & kBooleanType) != 0) return {field, true};
  }
  const std::optional<Field> field = completed(name);
  return {field, false, field.has_value()};
}

Value guess_flag_value(std::string_view word) {
  if (among({"true", "false"}, lower(word))) return lower(word) == "true";
  const bool padded = word.size() > 1 && word[0] == '0' && is_digit(word[1]);
  const bool numeric = !word.empty() && is_digit(word.back()) && !padded && !contains(word, "_");
  std::optional<Value> number = numeric ? parse_number(word) : std::nullopt;
  const bool overflows = number && number->real() && !std::isfinite(*number->real());
  return number && !overflows ? std::move(*number) : Value(word);
}

std::optional<Value> parse_flag_word(std::string_view word, FlagKind kind) {
  if (kind == FlagKind::on_off || kind == FlagKind::boolean) {
    const std::optional<bool> value = word_as_boolean(word);
    if (!value || among({"on", "off"}, lower(word))) return std::nullopt;
    return Value(*value);
  }
  if (kind == FlagKind::integer) return parse_integer(trim(word));
  if (kind != FlagKind::number) return Value(word);
  const std::optional<double> real = parse_float(trim(word));
  return real ? std::optional(Value(*real)) : std::nullopt;
}

bool passes_trainer_arguments(const CommandLine& command) {
  std::size_t fields = 0;
  bool telltale = false;
  bool batch_size = false;
  bool own_loop = contains(command.script, "no_trainer");
  for (const Flag& flag : command.flags) {
    const std::string name = with_underscores(flag.name);
    if (find_field(name) || among(info(Library::trl).marks, name)) ++fields;
    telltale = telltale || among(kTelltaleFlags, name);
    batch_size = batch_size || name.starts_with("per_device_") || name == "fsdp";
    own_loop = own_loop || among(kHandWrittenLoopFlags, name);
  }
  return telltale ? fields >= 2 : fields >= 3 && batch_size && !own_loop;
}

Config read_command_line(CommandLine command, const Sources& sources, Diagnostics& findings) {
  Config config{.dialect = Dialect::arguments, .syntax = Syntax::shell, .root = Mapping()};
  Mapping& entries = *config.root.mapping();
  // A file among the positional words, such as recipe.yaml, holds further arguments.
  config.is_partial = std::ranges::any_of(command.positionals, [](const Word& word) {
    return !word.is_known() || syntax_by_name(word.text);
  });
  for (const Flag& flag : command.flags) {
    const FlagMeaning meaning = meaning_of(flag);
    entries.push_back(
        {meaning.field ? std::string(name_of(*meaning.field)) : with_underscores(flag.name),
         flag_value(flag, meaning, sources), flag.name_span});
    if (meaning.negated) entries.back().key_span.form = Form::block;
    config.is_partial = config.is_partial || hides_flags(flag) || flag.name == "config";
  }
  withhold_secrets(config.root, sources[0].secrets);
  Diagnostics repeats;
  report_duplicates(entries, {}, repeats);
  // A script's own flag may be one that collects its values.
  std::erase_if(repeats.all(), [](const Diagnostic& found) { return !find_field(found.key); });
  findings.append(repeats);
  config.command = std::move(command);
  return config;
}

}  // namespace trainargs
