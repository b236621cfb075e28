#include "model/runs/own_trainers.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/trainers.h"
#include "project/project_root.h"
#include "syntax/python/limits.h"

namespace trainargs {
namespace {

bool samples_groups(std::string_view name) {
  return name.ends_with("Trainer") &&
         (contains(upper(name), "GRPO") || contains(upper(name), "RLOO"));
}

bool stands_on_trl(const python::Lineage& lineage) {
  return std::ranges::any_of(lineage.outside, [](const std::string& symbol) {
    return symbol.starts_with("trl.") && samples_groups(symbol);
  });
}

}  // namespace

void OwnTrainers::note_trainers(const python::Module& module, Survey& survey) {
  const auto note = [&](const std::string& symbol) {
    const python::Lineage lineage = lineage_of(symbol, module, &modules_);
    if (std::ranges::any_of(lineage.outside, find_trainer)) survey.uses_library_trainer = true;
    if (!lineage.own.empty() && samples_groups(lineage.own[0]->name) && !stands_on_trl(lineage))
      survey.group_trainer = lineage.own[0]->name;
  };
  for (const python::Object& object : module.program.objects) note(object.class_name);
  for (std::size_t i = 0; i < module.program.classes.size(); ++i) note(python::class_symbol(i));
}

const OwnTrainers::Survey& OwnTrainers::survey_of(const Found& found) {
  const std::string root = root_of(files_, found);
  std::unique_lock lock(mutex_);
  Survey& survey = surveys_[root];
  lock.unlock();
  std::call_once(survey.done, [&] {
    for (const std::string& path : python_files_below(files_, root)) {
      const std::string text = files_.read_start(path, limits::kPythonBytes).value_or("");
      if (contains(text, "deepspeed.initialize(")) survey.starts_deepspeed = true;
      const bool may_tell_more =
          contains(text, "Trainer") &&
          (!survey.uses_library_trainer || contains(upper(text), "GRPO") || contains(text, "RLOO"));
      if (const python::Module* module = may_tell_more ? modules_.at(path) : nullptr)
        note_trainers(*module, survey);
    }
  });
  return survey;
}

void OwnTrainers::weigh(const Found& found, Diagnostics& findings) {
  for (Diagnostic& finding : findings.all()) {
    const bool is_of_groups = finding.rule == Rule::generation_groups;
    const bool is_of_deepspeed =
        finding.rule == Rule::deepspeed_mismatch || finding.rule == Rule::batch_equation;
    if (finding.severity != Severity::error || !(is_of_groups || is_of_deepspeed) ||
        found.path == "-")
      continue;
    const Survey& survey = survey_of(found);
    if (is_of_groups && !survey.group_trainer.empty())
      finding.with_doubt(concat("the project's own `", survey.group_trainer, "` may take it"));
    if (is_of_deepspeed && survey.starts_deepspeed && !survey.uses_library_trainer)
      finding.with_doubt("the project starts DeepSpeed itself, and may take it");
  }
}

}  // namespace trainargs
