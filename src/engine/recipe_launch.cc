#include "engine/recipe_launch.h"

#include <algorithm>
#include <array>

#include "engine/links.h"
#include "read/batch_job.h"
#include "read/failure.h"
#include "run/block_limit.h"
#include "run/command_line.h"
#include "run/dialect.h"
#include "run/nested.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kMostSources = 200;

constexpr std::array kLaunchRules{
    Rule::batch_equation,        Rule::batch_size_search,   Rule::conflicting_sharding,
    Rule::deepspeed_mismatch,    Rule::deepspeed_overrides, Rule::double_checkpointing,
    Rule::fsdp_not_enabled,      Rule::generation_groups,   Rule::invalid_launch_config,
    Rule::invalid_launcher_flag, Rule::other_models_layer,  Rule::overridden_setting,
    Rule::save_only_model,       Rule::zero_conflict};

bool names_a_config(const Word& word) {
  const std::optional<Syntax> syntax = syntax_by_name(word.text);
  return word.is_known() && (syntax == Syntax::yaml || syntax == Syntax::json);
}

/// Takes the recipe's name out of the command, as TRL's parser and its kin find it.
std::optional<Word> take_recipe(CommandLine& command) {
  std::optional<Word> recipe;
  const auto flag = std::ranges::find(command.flags, "config", &Flag::name);
  if (flag != command.flags.end() && flag->words.size() == 1 && command.positionals.empty()) {
    recipe = flag->words[0];
    command.flags.erase(flag);
  } else if (command.positionals.size() == 1) {
    recipe = command.positionals[0];
    command.positionals.clear();
  }
  return recipe && names_a_config(*recipe) ? recipe : std::nullopt;
}

std::optional<Config> read_recipe(FileSystem& files, const Word& name, Sources& sources) {
  const std::optional<std::string> path = locate(files, name.text, sources[0].path);
  if (!path || sources.size() > kMostSources) return std::nullopt;
  Diagnostics faults;
  std::optional<Document> document;
  try {
    document = read_document(*path, files.read(*path, Streams::refuse), sources, faults);
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
  if (!document || !document->root.mapping()) return std::nullopt;
  Config recipe{.syntax = sources.back().syntax, .root = std::move(document->root)};
  recipe.dialect = dialect_of(recipe, *path, Reach::met);
  const bool is_plain = recipe.dialect == Dialect::arguments &&
                        blocks_fit_limit(recipe.root, false, faults) &&
                        !is_composed_by_hydra(recipe.root, sources.back());
  return is_plain ? std::optional(std::move(recipe)) : std::nullopt;
}

/// The flags win over the recipe.
Config launched(const Config& recipe, CommandLine command, const Sources& sources) {
  Diagnostics repeats;
  Config whole = read_command_line(std::move(command), sources, repeats);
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
  for (const Command& words : commands) {
    std::optional<CommandLine> command = launched_script(words);
    if (!command || command->launcher.program == Launcher::python) continue;
    const std::optional<Word> name = take_recipe(*command);
    const std::optional<Config> recipe = name ? read_recipe(files, *name, sources) : std::nullopt;
    command->launcher.gpus = visible_gpus(sources[0].text, command->span);
    if (recipe) visit(*recipe, std::move(*command));
  }
}

Diagnostics findings_of(FileSystem& files, Config config, const CheckOptions& options,
                        Sources& sources) {
  Input input{.sources = std::move(sources), .findings = {}, .configs = {std::move(config)}};
  follow_links(files, input, Severity::note);
  Diagnostics findings = check(input, options);
  sources = std::move(input.sources);
  return findings;
}

}  // namespace

bool may_launch_a_recipe(std::string_view text) {
  return (contains(text, ".yaml") || contains(text, ".yml") || contains(text, ".json")) &&
         (contains(text, "accelerate") || contains(text, "torchrun") ||
          contains(text, "deepspeed") || contains(text, "torch.distributed"));
}

bool launches_a_recipe(FileSystem& files, const Source& script) {
  if (script.syntax != Syntax::shell) return false;
  Sources sources{script};
  bool found = false;
  for_each_launch(files, sources, [&](const Config&, const CommandLine&) { found = true; });
  return found;
}

void check_recipe_launches(FileSystem& files, const CheckOptions& options, Sources& sources,
                           Diagnostics& findings) {
  for_each_launch(files, sources, [&](const Config& recipe, CommandLine command) {
    Diagnostics whole =
        findings_of(files, launched(recipe, std::move(command), sources), options, sources);
    const Diagnostics alone =
        whole.all().empty() ? Diagnostics() : findings_of(files, recipe, options, sources);
    for (Diagnostic& finding : whole.all()) {
      const bool is_told = std::ranges::any_of(findings.all(), [&](const Diagnostic& other) {
        return other.message == finding.message && other.span.begin == finding.span.begin &&
               sources[other.span.source].path == sources[finding.span.source].path;
      });
      if (is_told || alone.mentions(finding.rule, finding.key) ||
          std::ranges::count(kLaunchRules, finding.rule) == 0)
        continue;
      finding.fix.clear();  // nothing here could prove it
      findings.all().push_back(std::move(finding));
    }
  });
}

}  // namespace trainargs
