#include "rules/recipe_launch.h"

#include <algorithm>
#include <array>

namespace trainargs {
namespace {

constexpr std::array kLaunchRules{
    Rule::batch_equation,        Rule::batch_size_search,   Rule::conflicting_sharding,
    Rule::deepspeed_mismatch,    Rule::deepspeed_overrides, Rule::double_checkpointing,
    Rule::fsdp_not_enabled,      Rule::generation_groups,   Rule::invalid_launch_config,
    Rule::invalid_launcher_flag, Rule::other_models_layer,  Rule::overridden_setting,
    Rule::save_only_model,       Rule::zero_conflict,       Rule::device_map,
    Rule::quantized_model,       Rule::reference_model,     Rule::resume_ignored,
    Rule::unsaved_model,         Rule::fsdp_version};

}  // namespace

Diagnostics check_recipe_runs(const Input& script, const CheckOptions& options) {
  Diagnostics findings;
  if (script.recipe_runs.empty()) return findings;
  Diagnostics all =
      check({.sources = script.sources, .findings = {}, .configs = script.recipe_runs}, options);
  for (Diagnostic& finding : all.all()) {
    if (std::ranges::count(kLaunchRules, finding.rule) == 0) continue;
    finding.fix.clear();  // nothing here could prove it
    findings.all().push_back(std::move(finding));
  }
  return findings;
}

}  // namespace trainargs
