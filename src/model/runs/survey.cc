#include "model/runs/survey.h"

#include <algorithm>

#include "base/failure.h"
#include "base/limits.h"
#include "model/runs/links.h"
#include "model/runs/recipes.h"
#include "project/walk.h"
#include "syntax/document.h"
#include "syntax/encoding.h"
#include "syntax/shell/launches.h"

namespace trainargs {
namespace {

bool rewrites_text(const Command& command) {
  return !command.empty() && among({"sed", "awk", "perl", "m4", "j2", "jinja2", "yq", "jq"},
                                   last_part(command[0].text, '/'));
}

}  // namespace

const Survey::Code& Survey::code() {
  // The threads that wait here help with this call, so it stands outside the lock.
  const std::vector<const python::Training*>& modules = project().training_modules();
  std::call_once(has_code_, [&] {
    OwnClass any;
    bool has_library_class = false;
    for (const python::Training* training : modules) {
      std::ranges::move(receivers_of_flags(*training), std::back_inserter(code_.of_flags));
      std::ranges::move(receivers_of_files(*training), std::back_inserter(code_.of_files));
      for (const auto* classes : {&training->argument_classes, &training->lookalikes}) {
        for (const python::Lineage& lineage : *classes) any.add(lineage);
      }
      if (training->makes_arguments) any.declare(training->command_parameters);
      has_library_class =
          has_library_class || !training->argument_classes.empty() || !training->trainers.empty();
    }
    for (const std::vector<Receiver>* receivers : {&code_.of_flags, &code_.of_files}) {
      for (const Receiver& receiver : *receivers) {
        any.declare(receiver.own.declared);
        any.rewritten.insert(receiver.own.rewritten.begin(), receiver.own.rewritten.end());
        has_library_class = has_library_class || fills_library_class(&receiver);
        code_.is_for_a_namesake = code_.is_for_a_namesake || receiver.fills_a_namesake;
      }
    }
    code_.is_for_a_namesake = code_.is_for_a_namesake && !has_library_class;
    any.defaults.clear();  // they are those of any one class
    if (!any.declared.empty()) code_.any_class = std::make_shared<const OwnClass>(std::move(any));
  });
  return code_;
}

void Survey::list_files() {
  std::call_once(is_listed_, [&] {
    constexpr std::size_t kMostFiles = 20'000;
    Walk walk(index_.files(), {root_}, {}, Sought::programs);
    for (std::size_t count = 0; count < kMostFiles; ++count) {
      std::optional<Found> file = walk.next();
      if (!file) break;
      if (syntax_by_name(file->path) == Syntax::shell) shell_scripts_.push_back(file->path);
      if (file->path.ends_with(".py"))
        python_files_.emplace(last_part(file->path, '/'), file->path);
    }
  });
}

std::vector<std::string> Survey::scripts_ending_in(std::string_view path) {
  list_files();
  std::vector<std::string> found;
  const auto [begin, end] = python_files_.equal_range(last_part(path, '/'));
  for (auto file = begin; file != end; ++file) {
    if (file->second.ends_with(concat("/", path))) found.push_back(file->second);
  }
  return found;
}

void Survey::note_uses(const std::string& shell_script) {
  FileSystem& files = index_.files();
  const std::string bytes = files.read_start(shell_script, limits::kScriptBytes).value_or("");
  if (!contains(bytes, ".y") && !contains(bytes, ".json")) return;
  Source source{shell_script, Syntax::shell};
  std::vector<Command> commands;
  try {
    decode_text(bytes, source, 0);
    commands = read_shell(source.text, 0);
  } catch (const ReadFailure&) {
    return;  // it is reported when it has its turn
  }
  const auto note = [&](const Word& word, const std::optional<CommandLine>& launch) {
    if (const auto path =
            names_a_recipe(word) ? locate(files, word.text, shell_script) : std::nullopt)
      uses_[files.real_path(*path)].push_back({shell_script, launch});
  };
  for (const Command& command : commands) {
    if (!rewrites_text(command)) continue;
    for (const Word& word : command) note(word, std::nullopt);
  }
  Diagnostics told_in_its_turn;
  for (const CommandLine& launch : launches_in(std::move(commands), source, told_in_its_turn)) {
    if (const Word* recipe = recipe_of(launch)) note(*recipe, launch);
  }
}

std::span<const Survey::Use> Survey::uses_of(const std::string& path) {
  list_files();
  std::call_once(has_uses_, [&] {
    for (const std::string& shell_script : shell_scripts_) note_uses(shell_script);
  });
  const auto found = uses_.empty() ? uses_.end() : uses_.find(index_.files().real_path(path));
  return found == uses_.end() ? std::span<const Use>() : found->second;
}

}  // namespace trainargs
