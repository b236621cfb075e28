#include "rules/fsdp/fsdp_value_rules.h"

#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "model/launch/fsdp_run.h"
#include "model/prefixes.h"
#include "project/configs/spelling.h"
#include "rules/weigh.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

void report_choice(const FsdpEntry& at, FsdpKey key, Findings& findings) {
  const Value& value = at.entry.value;
  const FsdpKeyInfo& known = info(key);
  Finding& finding = findings.add(kCrash.of_value(), Rule::invalid_choice, at.path, value.span(),
                                  concat(brief(value), " is not a ", known.noun));
  const std::string_view meant = nearest(value.text(), known.choices);
  if (key == FsdpKey::auto_wrap_policy && value.string() &&
      fsdp_meaning(FsdpKey::sharding_strategy, value)) {
    finding.with_help(concat("it is a sharding strategy, set with `--fsdp ", lower(value.text()),
                             "`; to wrap by layer class use \"TRANSFORMER_BASED_WRAP\""));
  } else if (!meant.empty()) {
    finding.with_help(concat("did you mean \"", meant, "\"?"));
    if (!at.is_launcher_flag)
      finding.with_fix(replace_value(value, meant), upper(value.text()) == meant);
  } else {
    finding.with_help(concat("the choices are ", join(known.choices, ", ")));
  }
}

std::string_view wanted_by(FsdpKind kind) {
  switch (kind) {
    case FsdpKind::version: return "1 or 2";
    case FsdpKind::reshard: return "true or false, or under FSDP1 a sharding strategy";
    case FsdpKind::classes: return "names of classes";
    case FsdpKind::count: return "a number";
    case FsdpKind::mapping: return "a mapping";
    default: return "true or false";
  }
}

/// Model families differ by a letter in front or by a digit, so neither counts as a slip.
bool is_slip_for(std::string_view typed, std::string_view known) {
  constexpr std::size_t kFamily = 4;
  if (typed.size() > known.size() + 1 || known.size() > typed.size() + 1) return false;
  const std::string left = lower(typed);
  const std::string right = lower(known);
  if (left == right) return true;
  const auto differs =
      static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  const std::size_t suffix = std::min(
      {right.find("decoder"), right.find("encoder"), right.find("layer"), right.find("block")});
  return differs >= std::max(kFamily, suffix + 1) && suffix != std::string::npos &&
         !is_digit(left.back()) && edit_distance(left, right) == 1;
}

}  // namespace

bool check_fsdp_value(const FsdpEntry& at, FsdpKey key, Findings& findings) {
  const Value& value = at.entry.value;
  const bool trainer = at.reader == FsdpReader::trainer;
  if (is_unknown(value) ||
      (value.is_null() && (!trainer || info(key).any_text_is_true.contains(at.release)))) {
    return false;
  }
  const std::optional<Value> meaning = fsdp_meaning(key, value);
  const bool wrong_case = trainer && key == FsdpKey::auto_wrap_policy && meaning != value;
  if (meaning && !wrong_case) {
    if (key == FsdpKey::transformer_layer_cls_to_wrap)
      check_layer_classes(value, at.path, findings, !at.is_launcher_flag);
    return true;
  }
  if (info(key).kind == FsdpKind::choice) {
    report_choice(at, key, findings);
    return false;
  }
  Finding& finding = findings.add(
      kCrash.of_type(), Rule::wrong_type, at.path, value.span(),
      concat("`", at.entry.key, "` takes ", wanted_by(info(key).kind), ", not ", brief(value)));
  if (const std::optional<double> count = parse_float(value.text());
      key == FsdpKey::min_num_params && count >= 0 && count < kLargestExact &&
      !at.is_launcher_flag) {
    finding.with_fix(replace_value(value, static_cast<std::int64_t>(*count)));
  }
  return false;
}

void check_against_version(const FsdpEntry& at, FsdpKey key, bool is_fsdp2, Findings& findings) {
  const Value& value = at.entry.value;
  const Value meaning = fsdp_meaning(key, value).value_or(Value());
  // 1 is FULL_SHARD to FSDP1, and true to FSDP2.
  if (key == FsdpKey::reshard_after_forward && is_fsdp2 && meaning.string() && value != Value(1)) {
    Finding& finding = findings.add(
        kCrash, Rule::fsdp_version, at.path, value.span(),
        concat("under FSDP2 `", at.entry.key, "` is true or false, not ", brief(value)));
    if (!needs_fsdp1(meaning.text())) {
      const bool reshards = meaning.text() == "FULL_SHARD";
      finding.with_help(concat("write ", json_line(reshards)))
          .with_fix(replace_value(value, reshards));
    } else {
      finding.with_help("FSDP2 has no such strategy: set the version to 1");
    }
  } else if (key == FsdpKey::reshard_after_forward && !is_fsdp2 && meaning.boolean() &&
             at.reader == FsdpReader::trainer) {
    const std::string_view name = *meaning.boolean() ? "full_shard" : "shard_grad_op";
    findings
        .add(kCrash, Rule::fsdp_version, at.path, value.span(),
             concat("under FSDP1 `", at.entry.key, "` names a sharding strategy, not ",
                    brief(value)))
        .with_help(concat("write \"", name, "\", or set the version to 2"))
        .with_fix(replace_value(value, name), false);
  } else if (key == FsdpKey::state_dict_type && is_fsdp2 && meaning.text() == "LOCAL_STATE_DICT") {
    findings.add(kCrash, Rule::fsdp_version, at.path, value.span(), "FSDP2 has no local state dict")
        .with_help("use SHARDED_STATE_DICT, or set the version to 1");
  }
}

void report_unknown_fsdp_key(const FsdpEntry& at, Findings& findings) {
  if (at.entry.key.starts_with('_')) return;  // JSON's stand-in for a comment
  std::vector<std::string_view> names;
  for (const FsdpKey key : kAllFsdpKeys) {
    const std::string_view name = without_prefix(spelling(key, at.reader, at.release));
    if (!name.empty()) names.push_back(name);
  }
  Finding& finding =
      findings.add(kAdvice, Rule::unknown_key, at.path, at.entry.key_span,
                   concat("`", at.entry.key, "` is no FSDP setting, and is ignored"));
  const std::string_view meant = nearest(without_prefix(at.entry.key), names);
  if (meant.empty()) return;
  const std::string name = concat(at.reader == FsdpReader::accelerate ? kFsdpPrefix : "", meant);
  finding.with_help(concat("did you mean `", name, "`?"))
      .with_fix(rename_key(at.entry, name), false);
}

void check_twins(const Mapping& block, std::string_view parent, Findings& findings) {
  if (std::ranges::none_of(block,
                           [](const Entry& entry) { return entry.key.starts_with(kFsdpPrefix); }))
    return;
  for (const Twins& twins : find_twins(block)) {
    if (!twins.agree) {
      findings
          .add(kLostSetting, Rule::prefix_clash, dotted(parent, twins.prefixed->key),
               twins.prefixed->key_span, describe_clash(twins))
          .with_help(std::string(kClashHelp));
      continue;
    }
    findings.add(kAdvice, Rule::duplicate_key, dotted(parent, twins.prefixed->key),
                 twins.prefixed->key_span,
                 concat("`", twins.prefixed->key, "` repeats `", twins.bare->key, "`"));
  }
}

void check_layer_classes(const Value& classes, std::string_view path, Findings& findings,
                         bool can_be_fixed) {
  for (const Value& item : classes.list() ? std::span(*classes.list()) : std::span(&classes, 1)) {
    for (const std::string_view name : split(item.text(), ", ")) {
      if (std::ranges::binary_search(kLayerClasses, name)) continue;
      const auto known = std::ranges::find_if(
          kLayerClasses, [&](std::string_view other) { return is_slip_for(name, other); });
      if (known == kLayerClasses.end()) continue;
      Finding& finding = findings
                             .add(kAdvice, Rule::misspelled_layer_class, path, item.span(),
                                  concat("Transformers has no class `", name, "`"))
                             .with_help(concat("did you mean `", *known, "`?"));
      if (can_be_fixed && item.text() == name) finding.with_fix(replace_value(item, *known), false);
    }
  }
}

bool check_fsdp_value(const FsdpEntry& at, FsdpKey key, Diagnostics& graded) {
  Findings findings(at.release);
  const bool is_taken = check_fsdp_value(at, key, findings);
  graded.append(weigh(findings));
  return is_taken;
}

void check_against_version(const FsdpEntry& at, FsdpKey key, bool is_fsdp2, Diagnostics& graded) {
  Findings findings(at.release);
  check_against_version(at, key, is_fsdp2, findings);
  graded.append(weigh(findings));
}

}  // namespace trainargs
