// The DeepSpeed settings of `accelerate launch`, from its config or its flags.
#include <algorithm>

#include "base/json_text.h"
#include "base/text.h"
#include "project/configs/spelling.h"
#include "rules/deepspeed/deepspeed_rules.h"
#include "syntax/numbers.h"

namespace trainargs {
namespace {

void refuse_beside(const Entry& entry, std::string_view parent, const Span& file,
                   const Prediction& crash, Findings& findings) {
  // The finding stands in the file that is checked, if either place does.
  const bool is_at_key = entry.key_span.source == 0 || file.source != 0;
  findings
      .add(crash, Rule::invalid_launch_config, dotted(parent, entry.key),
           is_at_key ? entry.key_span : file,
           concat("Accelerate refuses `", entry.key,
                  "` in a launch config when a DeepSpeed config is given too"))
      .with_related(is_at_key ? file : entry.key_span,
                    is_at_key ? "the DeepSpeed config" : "the launch config's key")
      .with_help("remove it from the launch config, and set it in the DeepSpeed config");
}

/// The launcher passes each setting on as text.
std::string as_passed_on(const Value& value) {
  return value.string() ? lower(value.text()) : json_line(value);
}

}  // namespace

/// Accelerate refuses them beside any DeepSpeed config, that of the Trainer's `deepspeed` too. As
/// flags of the launcher they pass.
void check_keys_beside_deepspeed_file(const Config& config, const DeepSpeedLaunch& launch,
                                      const Span& file, const Stack& stack, Findings& findings) {
  const LinkedFile* linked = config.linked(Link::launch_config);
  const std::optional<Prediction> crash =
      accelerate_refusal(stack, DeepSpeedBehaviour::refuses_keys_beside_file);
  if ((config.command && !linked) || !crash) return;
  const Value& root = linked ? linked->root : config.root;
  if (const Value* block = root.find("deepspeed_config"); block && block->mapping()) {
    for (const Entry& entry : *block->mapping()) {
      if (std::ranges::count(kDeepSpeedLauncherKeys, entry.key, &FieldPair::field) > 0)
        refuse_beside(entry, "deepspeed_config", file, *crash, findings);
    }
  }
  // A `--mixed_precision` flag hides this key, and a launch config alone may yet get one.
  const Entry* precision = find_entry(*root.mapping(), "mixed_precision");
  const Value* winner = launch.setting("mixed_precision");
  if (!precision || !winner || winner->span().source != precision->key_span.source) return;
  const bool may_get_flag = !config.command || launch.is_partial();
  refuse_beside(*precision, "", file,
                crash->doubted_if(may_get_flag, "a `--mixed_precision` flag would hide it"),
                findings);
}

std::optional<Prediction> accelerate_refusal(const Stack& stack, DeepSpeedBehaviour refusal) {
  const ReleaseSet possible = stack.possible(Library::accelerate);
  const ReleaseSet judged =
      stack.has(Library::accelerate) ? possible : ReleaseSet::of(possible.last());
  return Versions(Library::accelerate, judged, true).refusal(versions_that(refusal));
}

void check_deepspeed_launch_values(const DeepSpeedLaunch& launch, const Stack& stack,
                                   Findings& findings) {
  const auto require = [&](std::string_view name, std::optional<Prediction> crash,
                           std::string_view wanted, const auto& is_fine) {
    const Value* value = launch.setting(name);
    if (!value || is_unknown(*value) || !crash || is_fine(as_passed_on(*value))) return;
    findings.add(crash->of_value(), Rule::invalid_launch_config, dotted("deepspeed_config", name),
                 value->span(), concat("`", name, "` must be ", wanted, ", not ", brief(*value)));
  };
  require("zero3_init_flag", kCrash, "true or false",
          [](const std::string& text) { return word_as_boolean(text).has_value(); });
  require("gradient_clipping",
          accelerate_refusal(stack, DeepSpeedBehaviour::reads_clipping_as_number),
          "a number or \"auto\"",
          [](const std::string& text) { return text == "auto" || parse_float(text).has_value(); });
  for (const auto& [name, path] : kDeepSpeedLauncherKeys) {
    const DeepSpeedEra* era = era_of(*find_deepspeed_key(path), newest(Library::deepspeed));
    if (!era || era->choices.empty()) continue;
    // DeepSpeed's config may have a value of its own, and then never gets this one.
    const bool is_used = !launch.is_partial() && !launch.setting("deepspeed_config_file");
    require(name, kCrash.doubted_if(!is_used, "a value in the DeepSpeed config would win"),
            concat("one of ", join(era->choices, ", ")),
            [&](const std::string& text) { return among(era->choices, text); });
  }
}

}  // namespace trainargs
