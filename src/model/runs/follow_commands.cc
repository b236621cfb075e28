// From a command to the parser in the script that it starts.
#include <algorithm>

#include "base/not_found.h"
#include "model/classes/recognize.h"
#include "model/runs/links.h"
#include "model/runs/run_finder.h"
#include "project/configs/command_line.h"
#include "syntax/document.h"

namespace trainargs {
namespace {

bool is_argparse(const python::Object& object) {
  return object.class_name == "argparse.ArgumentParser";
}

/// Whether the script's argparse declares most of the Trainer's names that the command passes.
bool has_own_argparse(const python::Module& script, const Config& command) {
  NameSet declared;
  for (const python::Object& object : script.program.objects) {
    if (is_argparse(object)) declared.insert(object.added_flags.begin(), object.added_flags.end());
  }
  std::size_t fields = 0;
  std::size_t own = 0;
  for (const Entry& entry : command.entries()) {
    if (!entry.key.field()) continue;
    ++fields;
    if (declared.contains(entry.key)) ++own;
  }
  return 2 * own > fields;
}

bool passes_a_field(const CommandLine& command) {
  return std::ranges::any_of(command.flags,
                             [](const Flag& flag) { return meaning_of(flag).field.has_value(); });
}

/// What follows the last part that only the shell could know, without leading dots.
std::string_view known_end(std::string_view path) {
  if (const std::size_t unknown = path.rfind(kUnknownPart); unknown != kNone) {
    const std::size_t slash = path.find('/', unknown);
    path.remove_prefix(slash == kNone ? path.size() : slash + 1);
  }
  return path.substr(std::min(path.find_first_not_of("./"), path.size()));
}

Receivers addresses_of(const std::vector<Receiver>& receivers) {
  Receivers all;
  for (const Receiver& receiver : receivers) all.push_back(&receiver);
  return all;
}

}  // namespace

RunFinder::Script RunFinder::script_of(const CommandLine& command, const Found& from) {
  const std::string& name = command.script;
  const bool is_known = name.find(kUnknownPart) == kNone;
  const bool has_stayed = command.folder && command.folder->empty();
  if (!name.ends_with(".py")) {  // python -m package.module
    if (name.empty() || !is_known || contains(name, "/")) return {};
    return {index_.find(from.path, name), has_stayed};
  }
  if (is_known && command.folder) {
    const std::string path = has_stayed ? name : concat(*command.folder, "/", name);
    if (const std::optional<std::string> found = locate(index_.files(), path, from.path))
      return {index_.at(*found), true};
  }
  if (const auto found = is_known ? locate(index_.files(), name, from.path) : std::nullopt)
    return {index_.at(*found), false};
  if (from.path == "-" || from.path.empty()) return {};
  const std::vector<std::string> alike = survey_of(from).scripts_ending_in(known_end(name));
  return {alike.size() == 1 ? index_.at(alike[0]) : nullptr, false};
}

const RunFinder::Parsers& RunFinder::parsers_of(const python::Module& script) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto known = parsers_.find(&script); known != parsers_.end()) return known->second;
  }
  const python::Training& training = index_.training_in(script);
  Parsers parsers{receivers_of_flags(training), receivers_of_files(training)};
  // A script may do no more than call the `main` of another.
  if (parsers.of_flags.empty() && parsers.of_files.empty() && !training.has_command &&
      std::ranges::none_of(script.program.objects, is_argparse)) {
    for (const python::Training* other : index_.project_around(script).training_under(script)) {
      const auto runs_here = [](const Receiver& receiver) { return !receiver.is_under_main; };
      std::ranges::copy_if(receivers_of_flags(*other), std::back_inserter(parsers.of_flags),
                           runs_here);
      std::ranges::copy_if(receivers_of_files(*other), std::back_inserter(parsers.of_files),
                           runs_here);
    }
  }
  const std::lock_guard lock(mutex_);
  return parsers_.try_emplace(&script, std::move(parsers)).first->second;
}

void RunFinder::follow_script(const Found& found, Config& config) {
  const Script started = script_of(*config.command, found);
  const python::Module* script = started.module;
  // A script that is fetched when the job runs has defaults that we cannot read.
  if (!script && config.command->follows_download) config.is_partial = true;
  if (!script) return;
  config.script = script;
  Receivers receivers = addresses_of(parsers_of(*script).of_flags);
  const bool takes_flags_itself = has_own_argparse(*script, config);
  if (std::ranges::none_of(receivers, fills_library_class)) {
    const auto is_closed = [&](const Receiver* one) {
      return one->module == script && one->knows_classes &&
             one->unknown_names == python::UnknownNames::refused;
    };
    if (receivers.empty() ? takes_flags_itself : std::ranges::all_of(receivers, is_closed))
      config.dialect = Dialect::foreign;
    return;
  }
  const bool sees_all_flags =
      !script->program.touches_argv && std::ranges::none_of(script->program.objects, is_argparse) &&
      std::ranges::all_of(receivers, [&](auto* one) { return one->module == script; });
  adopt(receivers, started.is_sure && sees_all_flags, config);
  config.knows_its_class = std::ranges::all_of(receivers, &Receiver::knows_classes);
}

void RunFinder::follow_scripts(const Found& found, Input& input) {
  for (const CommandLine& command : input.launches) {
    if (passes_trainer_arguments(command) || !passes_a_field(command)) continue;
    const python::Module* script = script_of(command, found).module;
    if (!script ||
        std::ranges::none_of(index_.training_in(*script).parsings,
                             [](const auto& one) { return one.flags.has_value(); }) ||
        std::ranges::none_of(addresses_of(parsers_of(*script).of_flags), fills_library_class)) {
      continue;
    }
    input.configs.push_back(read_command_line(command, input.sources, input.findings));
  }
  for (Config& config : input.configs) {
    if (config.command) follow_script(found, config);
  }
  std::erase_if(input.configs, [](const Config& config) {
    return config.command && config.dialect == Dialect::foreign;
  });
}

/// What every parser of the project would refuse is refused, whichever of them gets the flags.
void RunFinder::assume_any_script(const Found& found, Config& config) {
  Survey& survey = survey_of(found);
  const Survey::Code& code = survey.code();
  if (code.any_class) config.own_class = code.any_class;
  const std::string& name = config.command->script;
  const std::optional<Recognized> known = recognize(config, {});
  // Many a project keeps its only launch in a page, for a script that it takes from elsewhere.
  const bool is_only_launch = found.is_of_whole_project && code.of_flags.empty() &&
                              syntax_by_name(found.path) == Syntax::markdown;
  const bool is_declared = found.reach == Reach::named || found.is_declared || is_only_launch ||
                           (known && known->is_certain) ||
                           (!config.script && contains(name, " "));  // as "trl sft"
  const bool is_elsewhere = !config.script && name.ends_with(".py") &&
                            name.find(kUnknownPart, name.rfind('/') + 1) == kNone &&
                            survey.scripts_ending_in(last_part(name, '/')).empty();
  std::string doubt;
  if (code.is_for_a_namesake) {
    doubt = "the project's `TrainingArguments` are another package's";
  } else if (is_declared) {
    return;
  } else if (is_elsewhere) {
    doubt = concat(last_part(name, '/'), " is not in this project, and may take it");
  } else if (std::ranges::none_of(addresses_of(code.of_flags), fills_library_class)) {
    doubt = "no code of this project shows that a Trainer gets these flags";
  }
  if (!doubt.empty()) config.chain.set(RunLink::settings, Evidence{Confidence::guessed, doubt});
}

}  // namespace trainargs
