// Single values of a DeepSpeed config, as pydantic takes them.
#include <cmath>

#include "base/json_text.h"
#include "base/text.h"
#include "catalog/fields.h"
#include "project/configs/spelling.h"
#include "rules/deepspeed/deepspeed_rules.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

struct Fault {
  Rule rule;
  std::string wanted;
};

/// A template's blank, which a script replaces in the text: "ZERO_STAGE", "<size>", "$STAGE".
bool is_blank(const Value& value) {
  const std::string_view text = value.text();
  return is_unknown(value) || text.find_first_of("$<{%") != std::string_view::npos ||
         (contains(text, "_") && upper(text) == text);
}

/// pydantic reads a switch and the text of a number as numbers.
std::optional<double> as_number(const Value& value) {
  if (value.boolean()) return *value.boolean() ? 1 : 0;
  return value.string() ? parse_float(value.text()) : value.number();
}

bool is_integer(const DeepSpeedEra& era, const Value& value) {
  const std::optional<double> number = as_number(value);
  if (!number) return false;
  if (value.string() && !deepspeed_number(&value) && contains(lower(value.text()), "e"))
    return false;
  return era.coerced || *number == std::floor(*number);
}

bool has_type(const DeepSpeedEra& era, const Value& value) {
  const auto takes = [&](Types type) { return (era.types & type) != 0; };
  if (takes(type_of(value))) return true;
  const bool is_switch =
      word_as_boolean(value.text()).has_value() || value.number() == 0 || value.number() == 1;
  return (takes(kBooleanType) && is_switch) || (takes(kNumberType) && as_number(value)) ||
         (takes(kIntegerType) && is_integer(era, value)) ||
         (takes(kStringType) && era.coerced && as_number(value));
}

std::optional<Fault> fault_in(const DeepSpeedEra& era, const Value& value) {
  if (!era.checked && (era.types & kStringType) != 0 && !era.choices.empty()) {
    if (value.is_null() || among(era.choices, lower(value.text()))) return std::nullopt;
    return Fault{Rule::invalid_choice, concat("one of ", join(era.choices, ", "))};
  }
  if (!era.checked) {
    const bool is_no_block = era.closed && !value.mapping() && !value.is_null() && !value.boolean();
    return is_no_block ? std::optional(Fault{Rule::wrong_type, describe(kObjectType)})
                       : std::nullopt;
  }
  if (!has_type(era, value)) return Fault{Rule::wrong_type, describe(era.types)};
  const std::optional<double> number = as_number(value);
  // pydantic 1 looks a member of an enum up as it is written.
  const bool is_whole = number && std::abs(*number) < kLargestExact &&
                        *number == std::floor(*number) && !(era.coerced && value.string());
  const std::string word = is_whole ? std::to_string(static_cast<std::int64_t>(*number))
                                    : std::string(number ? "" : value.text());
  if (!era.choices.empty() && !value.is_null() && !among(era.choices, word))
    return Fault{Rule::invalid_choice, concat("one of ", join(era.choices, ", "))};
  const auto beyond = [](std::string_view words, double bound) {
    return Fault{Rule::out_of_range, concat(words, brief(static_cast<std::int64_t>(bound)))};
  };
  if (!number) return std::nullopt;
  if (era.least && *number < *era.least) return beyond("at least ", *era.least);
  if (era.above && *number <= *era.above) return beyond("above ", *era.above);
  if (era.most && *number > *era.most) return beyond("at most ", *era.most);
  return std::nullopt;
}

/// Where pydantic does not look, Python takes any text for true, and fails on it in a sum.
void unchecked_text(const DeepSpeedBlock& block, const DeepSpeedKey& key, const Value& value,
                    Findings& findings) {
  const DeepSpeedEra* era = era_of(key, block.versions.expected.last());
  if (!era || era->checked || !value.string() || deepspeed_number(&value)) return;
  // The Trainer's comparison reports these.
  if (block.is_for_trainer && find_filled_value(key.path)) return;
  if (era->types == kBooleanType && word_as_boolean(value.text()) == false) {
    findings
        .add(kAdvice, Rule::string_read_as_true, block.key(key.path), value.span(),
             concat("DeepSpeed takes the text ", brief(value), " of `", key.path, "` for true"))
        .with_help("write false, without quotes")
        .with_fix(replace_value(value, false), false);
  } else if (era->types == kNumberType) {
    findings.add(kAdvice, Rule::wrong_type, block.key(key.path), value.span(),
                 concat("`", key.path, "` must be a number, not the text ", brief(value)));
  }
}

}  // namespace

void check_deepspeed_value(const DeepSpeedBlock& block, const DeepSpeedKey& key, const Value& value,
                           Findings& findings) {
  if (is_auto(&value) || is_blank(value)) return;
  if (value.boolean() && among({"fp16", "bf16"}, key.path)) {
    findings
        .add(block.unless_mended(), Rule::wrong_type, block.key(key.path), value.span(),
             concat("in a DeepSpeed config, `", key.path, "` is a block and no switch"))
        .with_help(concat(R"(write {"enabled": )", brief(value), "}"));
    return;
  }
  ReleaseSet refusing;
  std::optional<Fault> fault;
  for (const DeepSpeedEra& era : key.eras) {
    std::optional<Fault> found = fault_in(era, value);
    if (!found) continue;
    refusing = refusing | era.versions;
    if (!(era.versions & block.versions.expected).empty()) fault = std::move(found);
  }
  if (!fault) return unchecked_text(block, key, value, findings);
  const ReleaseSet reading = block.versions.possible & key.versions;
  const bool all_refuse = (reading - refusing).empty();
  const Prediction crash = kCrash.on(Library::deepspeed, refusing, reading);
  findings.add(fault->rule == Rule::wrong_type ? crash.of_type() : crash.of_value(), fault->rule,
               block.key(key.path), value.span(),
               concat("`", key.path, "` must be ", fault->wanted,
                      all_refuse ? "" : concat(" in ", deepspeed_name(refusing & reading)),
                      ", not ", brief(value)));
}

}  // namespace trainargs
