#include "model/runs/own_classes.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/system/paths.h"
#include "catalog/classes.h"
#include "catalog/fields.h"
#include "model/machine.h"
#include "model/runs/links.h"
#include "model/runs/script_parser.h"
#include "project/configs/detect.h"
#include "project/project_root.h"
#include "syntax/python/limits.h"

namespace trainargs {
namespace {

bool may_define_arguments(std::string_view text) {
  const bool has_dataclass = contains(text, "@dataclass");
  // The base may be another of the project's classes, so that no library is named.
  if (has_dataclass && (contains(text, "_train_batch_size:") || contains(text, "Arguments):") ||
                        contains(text, "Config):")))
    return true;
  return (has_dataclass || contains(text, "Parser(")) &&
         (contains(text, "TrainingArguments") || contains(text, "HfArgumentParser") ||
          contains(text, "from trl") || contains(text, "import trl"));
}

/// A project with a training loop of its own declares the Trainer's names in a plain dataclass.
bool imitates_arguments(const python::ClassDefinition& definition) {
  return std::ranges::any_of(definition.fields, [](const Entry& field) {
    return field.key.ends_with("_train_batch_size") && find_field(field.key);
  });
}

/// PaddleNLP and others have a `TrainingArguments` that is theirs, with the Trainer's old names.
bool is_namesake(const python::Lineage& lineage) {
  return library_class(lineage).empty() &&
         std::ranges::any_of(lineage.outside, [](const std::string& symbol) {
           return contains(last_part(symbol, '.'), "TrainingArguments") && !find_class(symbol);
         });
}

/// The fields that the code picks out of some config itself, as it makes the arguments.
NameSet fields_looked_up(const python::Module& module, Index& index) {
  const std::vector<std::string_view> words = split(module.text, " \t\r\n\"'.,:=()[]{}");
  NameSet names;
  for (const std::string& word : NameSet(words.begin(), words.end())) {
    if (!find_field(word) && !is_subclass_field(word)) continue;
    for (const Reader& reader :
         index.project_around(module).readers_of(word, SettingOrigin::script(module))) {
      if (reader.is_lookup) names.insert(word);
    }
  }
  return names;
}

/// After a `cd`, a script's path may mean another file than the one that we found.
bool changes_folder(std::string_view text) {
  return std::ranges::any_of(split(text, " \t\r\n;(&!%"),
                             [](std::string_view word) { return word == "cd" || word == "pushd"; });
}

bool lacks_class(const Config& config) {
  return config.dialect == Dialect::arguments && !config.code && !config.knows_its_class &&
         !config.origin;
}

}  // namespace

bool may_have_own_class(const Input& input) {
  return std::ranges::any_of(input.configs, lacks_class);
}

const python::Module* OwnClasses::script_of(const CommandLine& command, const std::string& from) {
  if (command.script.empty() || command.script.find(kUnknownPart) != std::string::npos)
    return nullptr;
  if (!command.script.ends_with(".py")) {  // python -m package.module
    return contains(command.script, "/") ? nullptr : modules_.find(from, command.script);
  }
  const std::optional<std::string> path = locate(files_, command.script, from);
  return path ? modules_.at(*path) : nullptr;
}

void OwnClasses::follow_scripts(Input& input) {
  const Source& source = input.sources[0];
  for (Config& config : input.configs) {
    const python::Module* script =
        config.command ? script_of(*config.command, source.path) : nullptr;
    // A script that is fetched when the job runs has defaults that we cannot read.
    if (config.command && !script && contains(source.text, "git clone")) config.is_partial = true;
    if (!script) continue;
    config.knows_its_class = adopt_parser(*script, modules_, config);
    if (!config.chain.parser.closed_in.empty() && changes_folder(source.text))
      config.chain.parser.closed_in.clear();
  }
  std::erase_if(input.configs, [](const Config& config) {
    return config.command && config.dialect == Dialect::foreign;
  });
}

void OwnClasses::read_once(SurveyedFile& file) {
  std::call_once(file.read, [&] {
    const std::optional<std::string> text = files_.read_start(file.path, limits::kPythonBytes);
    if (!text) return;
    const bool may_make_arguments = contains(*text, "TrainingArguments") || contains(*text, "trl");
    if (const python::Module* module = may_make_arguments ? modules_.at(file.path) : nullptr) {
      const python::Training& training = modules_.training_in(*module);
      file.parameters = training.command_parameters;
      if (training.makes_arguments) file.looked_up = fields_looked_up(*module, modules_);
    }
    if (may_define_arguments(*text)) file.module = modules_.at(file.path);
  });
}

void OwnClasses::take_stock(Survey& survey) {
  OwnClass all;
  KeyReaders readers;
  bool parses_library_class = false;
  bool parses_namesake = false;
  for (SurveyedFile& file : survey.files) {
    read_once(file);  // waits for the thread that has it
    all.declare(file.parameters);
    for (const std::string& name : file.looked_up)
      readers.try_emplace(name, last_part(file.path, '/'));
    const python::Module* module = file.module;
    if (!module) continue;
    for (std::size_t i = 0; i < module->program.classes.size(); ++i) {
      if (!module->program.classes[i].is_dataclass) continue;
      python::Lineage lineage = lineage_of(python::class_symbol(i), *module, &modules_);
      const bool is_subclass = !library_class(lineage).empty();
      if (is_subclass || imitates_arguments(module->program.classes[i])) all.add(lineage);
      if (is_subclass) survey.subclasses.push_back(std::move(lineage));
    }
    for (const python::Object& parser : module->program.objects) {
      for (const std::string& symbol : parser.parsed_classes) {
        const python::Lineage lineage = lineage_of(symbol, *module, &modules_);
        all.add(lineage);
        parses_library_class = parses_library_class || !library_class(lineage).empty();
        parses_namesake = parses_namesake || is_namesake(lineage);
      }
    }
  }
  survey.is_for_namesake = parses_namesake && !parses_library_class && survey.subclasses.empty();
  if (!readers.empty()) survey.readers = std::make_shared<const KeyReaders>(std::move(readers));
  all.defaults.clear();  // they are those of any one class
  if (!all.declared.empty()) survey.all = std::make_shared<const OwnClass>(std::move(all));
}

const OwnClasses::Survey& OwnClasses::survey_of(const Found& found) {
  const std::string root = root_of(files_, found);
  std::unique_lock lock(mutex_);
  Survey& survey = surveys_[root];
  lock.unlock();
  std::call_once(survey.listed, [&] {
    for (std::string& path : python_files_below(files_, root))
      survey.files.emplace_back().path = std::move(path);
  });
  for (std::size_t at = survey.next_file++; at < survey.files.size(); at = survey.next_file++)
    read_once(survey.files[at]);
  std::call_once(survey.done, [&] { take_stock(survey); });
  return survey;
}

bool OwnClasses::assume_any_class(const Found& found, Input& input) {
  bool changed = false;
  for (Config& config : input.configs) {
    if (!lacks_class(config) || found.path == "-") continue;
    const Survey& survey = survey_of(found);
    if (survey.all) config.own_class = survey.all;
    if (survey.is_for_namesake) config.chain.set(RunLink::settings, Evidence{});
    if (survey.readers) {
      config.chain.set_keys([readers = survey.readers](std::string_view key) -> Evidence {
        const auto reader = readers->find(key);
        if (reader == readers->end()) return {Confidence::declared};
        return {Confidence::guessed,
                concat(reader->second, " reads a setting of this name itself")};
      });
    }
    changed = changed || survey.all || survey.readers || survey.is_for_namesake;
  }
  return changed;
}

void OwnClasses::find_class_of_snapshot(const Found& found, Config& snapshot) {
  const bool is_private = !snapshot.class_name.empty() && !is_stock_class(snapshot.class_name) &&
                          !find_class(snapshot.class_name);
  if (!snapshot.is_snapshot || !is_private || found.path == "-") return;
  // A store of checkpoints is no project, and is not searched.
  if (project_of(files_, folder_of(files_.real_path(found.path))).empty()) return;
  std::optional<OwnClass> fitting;
  for (const python::Lineage& lineage : survey_of(found).subclasses) {
    if (lineage.own[0]->name != last_part(snapshot.class_name, '.')) continue;
    OwnClass own;
    own.add(lineage);
    // The file must have every field of the class, and the class must explain all that is not
    // stock.
    const auto is_saved = [&](const Entry& field) {
      return snapshot.root.find(field.key) != nullptr;
    };
    const auto is_explained = [&](const Entry& entry) {
      return entry.key.field() || is_machine_state(entry.key, snapshot) ||
             own.declared.contains(entry.key);
    };
    if (!std::ranges::all_of(own.defaults, is_saved) ||
        !std::ranges::all_of(snapshot.entries(), is_explained))
      continue;
    const bool is_ambiguous = fitting && (Value(fitting->defaults) != Value(own.defaults) ||
                                          fitting->rewritten != own.rewritten);
    if (is_ambiguous || !is_fully_known(lineage) || !is_stock_class(library_class(lineage)) ||
        contains(library_class(lineage), "Seq2Seq") !=
            (snapshot.root.find("predict_with_generate") != nullptr))
      return;
    fitting = std::move(own);
  }
  if (fitting) snapshot.own_class = std::make_shared<const OwnClass>(std::move(*fitting));
}

}  // namespace trainargs
