// From a recipe to the code that loads it, and from a command to the recipe that it names.
#include <algorithm>

#include "model/classes/recognize.h"
#include "model/runs/links.h"
#include "model/runs/recipes.h"
#include "model/runs/run_finder.h"
#include "project/configs/command_line.h"
#include "project/configs/dialect.h"

namespace trainargs {
namespace {

void add_missing_entries(const Config& from, Config& to) {
  for (const Entry& entry : from.entries()) {
    if (!to.root.find(entry.key)) to.root.mapping()->push_back(entry);
  }
}

/// The flags win over the recipe.
Config launched(const Config& recipe, CommandLine command, const Sources& sources) {
  Diagnostics repeats;
  Config whole = read_command_line(std::move(command), sources, repeats);
  whole.class_name = recipe.class_name;
  whole.own_class = recipe.own_class;
  whole.is_partial = whole.is_partial || recipe.is_partial;
  add_missing_entries(recipe, whole);
  return whole;
}

/// The one file that the script takes its arguments from, if it spells the name.
std::string recipe_loaded_by(const python::Training& training) {
  NameSet names;
  for (const python::Unpacking& call : training.unpackings) {
    if (call.of == python::Unpacking::Of::file && call.section.empty())
      names.insert(call.file_name);
  }
  for (const python::Parsing& call : training.parsings) names.insert(call.file_name);
  return names.size() == 1 ? *names.begin() : "";
}

bool is_of_a_framework(const Config& config) {
  const std::optional<Recognized> known = recognize(config, {});
  return known && info(known->subclass.info().library).is_framework;
}

bool is_selective(const Receiver& receiver) {
  return !receiver.knows_classes || receiver.unknown_names == python::UnknownNames::dropped ||
         receiver.unknown_names == python::UnknownNames::handed_back;
}

/// Those that take each of its keys. If none does, a slip or two must not hide whose recipe it is.
Receivers likely_receivers(const std::vector<Receiver>& all, const Config& config) {
  constexpr std::size_t kMostSlips = 2;
  const bool has_fit = std::ranges::any_of(all, [&](const Receiver& one) {
    return one.file_name.empty() && fills_library_class(&one) && one.count_strays(config) == 0;
  });
  Receivers likely;
  for (const Receiver& one : all) {
    if (one.file_name.empty() &&
        (is_selective(one) || one.count_strays(config) <= (has_fit ? 0 : kMostSlips)))
      likely.push_back(&one);
  }
  return likely;
}

void doubt_settings(Config& config, std::string doubt) {
  config.chain.set(RunLink::settings, Evidence{Confidence::guessed, std::move(doubt)});
}

}  // namespace

/// Those that spell the file's name, and those of the scripts that a command gives it to.
Receivers RunFinder::named_receivers(const Found& found) {
  Survey& survey = survey_of(found);
  Receivers named;
  for (const Receiver& receiver : survey.code().of_files) {
    if (receiver.file_name == last_part(found.path, '/')) named.push_back(&receiver);
  }
  for (const Survey::Use& use : survey.uses_of(found.path)) {
    const python::Module* script =
        use.launch ? script_of(*use.launch, {use.shell_script}).module : nullptr;
    if (!script) continue;
    for (const Receiver& receiver : parsers_of(*script).of_files) {
      if (receiver.file_name.empty()) named.push_back(&receiver);
    }
  }
  return named;
}

void RunFinder::assume_receivers(const Found& found, Config& config) {
  Survey& survey = survey_of(found);
  const Survey::Code& code = survey.code();
  const bool is_whole_file =
      !config.is_picked_out && !config.is_composed && config.class_name.empty();
  const bool is_declared = found.reach == Reach::named || found.is_declared ||
                           !config.class_name.empty() || is_named_as_ours(found.path);
  for (const Survey::Use& use : survey.uses_of(found.path)) {
    if (!use.launch)
      doubt_settings(config, concat(last_part(use.shell_script, '/'), " rewrites this file"));
  }
  if (code.is_for_a_namesake)
    doubt_settings(config, "the project's `TrainingArguments` are another package's");
  config.own_class = code.any_class;
  if (is_of_a_framework(config)) return;

  Receivers receivers = named_receivers(found);
  const bool is_named = std::ranges::any_of(receivers, fills_library_class);
  if (!is_named) receivers = likely_receivers(code.of_files, config);
  if (std::ranges::none_of(receivers, fills_library_class)) {
    if (!is_declared && config.chain[RunLink::settings].confidence != Confidence::guessed)
      doubt_settings(config, "no code of this project shows that a Trainer gets this file");
    return;
  }
  if (!is_whole_file) return;
  const bool are_known = std::ranges::all_of(receivers, [](const Receiver* one) {
    return one->knows_classes && one->unknown_names != python::UnknownNames::unsure;
  });
  adopt(receivers, is_named, config);
  config.knows_its_class = is_named && are_known;
  // One that the code changes first, or that only may get the file, may give it to any class.
  if (!are_known) config.likely_class = std::exchange(config.class_name, {});
  if (!config.knows_its_class && code.any_class) config.own_class = code.any_class;
}

void RunFinder::follow_recipes(const Found& found, Input& input) {
  std::map<std::string, std::optional<Config>> recipes;
  const auto recipe_called = [&](const std::string& name) -> const std::optional<Config>& {
    const auto [recipe, is_new] = recipes.try_emplace(name);
    if (is_new) recipe->second = read_recipe(index_, name, input.sources);
    return recipe->second;
  };
  Input runs;
  for (CommandLine command : input.launches) {
    const std::optional<std::string> name = take_recipe(command);
    if (!name) continue;
    const python::Module* script = script_of(command, found).module;
    const bool is_script = script && name == command.script;
    const std::optional<Config>& named = recipe_called(*name);
    const std::string loaded_name = is_script ? recipe_loaded_by(index_.training_in(*script)) : "";
    const std::optional<Config>& loaded = loaded_name.empty() ? named : recipe_called(loaded_name);
    if (!named && !loaded) continue;
    Config run = launched(loaded ? *loaded : *named, std::move(command), input.sources);
    // The script's call may have keywords beside the file that it unpacks.
    if (named) add_missing_entries(*named, run);
    if (run.class_name.empty()) follow_script(found, run);
    run.script = script;
    add_inquiries(found, run);
    if (run.dialect != Dialect::foreign) runs.configs.push_back(std::move(run));
  }
  if (runs.configs.empty()) return;
  runs.sources = std::move(input.sources);
  follow_links(index_.files(), runs, Severity::note);
  input.sources = std::move(runs.sources);
  input.recipe_runs = std::move(runs.configs);
}

}  // namespace trainargs
