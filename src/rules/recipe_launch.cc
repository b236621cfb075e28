#include "rules/recipe_launch.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/failure.h"
#include "base/text.h"
#include "model/runs/links.h"
#include "model/runs/recipes.h"
#include "project/configs/command_line.h"
#include "syntax/shell/launches.h"

namespace trainargs {
namespace {

constexpr std::array kLaunchRules{
    Rule::batch_equation,        Rule::batch_size_search,   Rule::conflicting_sharding,
    Rule::deepspeed_mismatch,    Rule::deepspeed_overrides, Rule::double_checkpointing,
    Rule::fsdp_not_enabled,      Rule::generation_groups,   Rule::invalid_launch_config,
    Rule::invalid_launcher_flag, Rule::other_models_layer,  Rule::overridden_setting,
    Rule::save_only_model,       Rule::zero_conflict};

/// The flags win over the recipe.
Config launched(const Config& recipe, CommandLine command, const Sources& sources) {
  Diagnostics repeats;
  Config whole = read_command_line(std::move(command), sources, repeats);
  whole.class_name = recipe.class_name;
  whole.own_class = recipe.own_class;
  whole.is_partial = whole.is_partial || recipe.is_partial;
  for (const Entry& entry : recipe.entries()) {
    if (!whole.root.find(entry.key)) whole.root.mapping()->push_back(entry);
  }
  return whole;
}

/// Calls `visit` with each recipe and its command.
template <typename Visit>
void for_each_launch(FileSystem& files, Sources& sources, const Visit& visit) {
  if (sources[0].syntax != Syntax::shell || !may_launch_a_recipe(sources[0].text)) return;
  std::vector<Command> commands;
  try {
    commands = read_shell(sources[0].text, 0);
  } catch (const ReadFailure&) {
    return;
  }
  std::map<std::string, std::optional<Config>> recipes;
  Diagnostics faults;  // the script's own reading has them
  for (CommandLine& command : launches_in(std::move(commands), sources[0], faults)) {
    const std::optional<std::string> name = take_recipe(command);
    if (!name) continue;
    const auto [recipe, is_new] = recipes.try_emplace(*name);
    if (is_new) recipe->second = read_recipe(files, *name, sources);
    if (recipe->second) visit(*recipe->second, std::move(command));
  }
}

/// With `classes`, by those that the command's script parses.
Diagnostics findings_of(FileSystem& files, Config config, const CheckOptions& options,
                        Sources& sources, OwnClasses* classes = nullptr) {
  Input input{.sources = std::move(sources), .findings = {}, .configs = {std::move(config)}};
  follow_links(files, input, Severity::note);
  if (classes) classes->follow_scripts(input);
  Diagnostics findings = check(input, options);
  sources = std::move(input.sources);
  return findings;
}

bool is_told(const Diagnostic& finding, const Diagnostics& told, const Sources& sources) {
  return std::ranges::any_of(told.all(), [&](const Diagnostic& other) {
    return other.message == finding.message && other.span.begin == finding.span.begin &&
           sources[other.span.source].path == sources[finding.span.source].path;
  });
}

/// The script's class may give a key another meaning or default. It adds no finding, since the code
/// that reads a recipe may do more with it than we see.
void keep_confirmed(Diagnostics& findings, const Diagnostics& by_class) {
  std::erase_if(findings.all(), [&](const Diagnostic& finding) {
    return !by_class.mentions(finding.rule, finding.key);
  });
  for (Diagnostic& finding : findings.all()) {
    const bool is_confirmed = std::ranges::any_of(by_class.all(), [&](const Diagnostic& other) {
      return other.rule == finding.rule && other.key == finding.key &&
             other.severity >= finding.severity;
    });
    if (!is_confirmed) finding.severity = std::min(finding.severity, Severity::warning);
  }
}

}  // namespace

bool may_launch_a_recipe(std::string_view text) {
  return contains(text, "accelerate") || contains(text, "torchrun") ||
         contains(text, "deepspeed") || contains(text, "python");
}

bool launches_a_recipe(FileSystem& files, const Source& script) {
  if (script.syntax != Syntax::shell) return false;
  Sources sources{script};
  bool found = false;
  for_each_launch(files, sources, [&](const Config&, const CommandLine&) { found = true; });
  return found;
}

void check_recipe_launches(FileSystem& files, OwnClasses& classes, const CheckOptions& options,
                           Sources& sources, Diagnostics& findings) {
  for_each_launch(files, sources, [&](const Config& recipe, CommandLine command) {
    const Config whole = launched(recipe, std::move(command), sources);
    Diagnostics added = findings_of(files, whole, options, sources);
    std::erase_if(added.all(), [&](const Diagnostic& finding) {
      return std::ranges::count(kLaunchRules, finding.rule) == 0 ||
             is_told(finding, findings, sources);
    });
    if (added.all().empty()) return;
    const Diagnostics alone = findings_of(files, recipe, options, sources);
    std::erase_if(added.all(), [&](const Diagnostic& finding) {
      return alone.mentions(finding.rule, finding.key);
    });
    if (!added.all().empty() && recipe.class_name.empty())
      keep_confirmed(added, findings_of(files, whole, options, sources, &classes));
    for (Diagnostic& finding : added.all()) finding.fix.clear();  // nothing here could prove it
    findings.append(added);
  });
}

}  // namespace trainargs
