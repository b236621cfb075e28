// How the script makes, trains and saves its trainer, against the arguments.
#include <algorithm>

#include "base/text.h"
#include "rules/script/script.h"

namespace trainargs {
namespace {

using python::NodeId;

/// In a command's script, a name may be read or set anew. A call's own keywords are known.
bool may_see_to(const Subject& s, const Script& script, std::string_view key) {
  return !s.config().code && script.mentions(key);
}

void resume_ignored(const Subject& s, const Script& script, Findings& findings) {
  constexpr Field kResume = Field::resume_from_checkpoint;
  if (!s.is_on(kResume) || !s.written(kResume) || may_see_to(s, script, name_of(kResume))) return;
  const std::vector<NodeId> calls = script.trainer_calls("train");
  if (calls.size() != 1 || script.tree().child(calls[0], 1) != 0) return;
  findings
      .add(kLostSetting, Rule::resume_ignored, name_of(kResume), s.span(kResume),
           concat("the run starts over: the Trainer does not read this argument, and ",
                  script.place(calls[0]), " calls `train()` without it"))
      .with_help("call `train(resume_from_checkpoint=args.resume_from_checkpoint)`");
}

void unsaved_model(const Subject& s, const Script& script, Findings& findings) {
  const std::optional<FsdpRun>& run = s.fsdp();
  if (!run || (*run)[FsdpKey::state_dict_type].text() == "FULL_STATE_DICT" ||
      !s.behaves(Behaviour::saves_only_full_state_dict) || script.mentions("FULL_STATE_DICT") ||
      script.mentions("state_dict(") || (s.launch() && s.launch()->is_partial)) {
    return;
  }
  const std::vector<NodeId> calls = script.trainer_calls("save_model");
  const Entry* type = run->origin(FsdpKey::state_dict_type);
  if (!type) type = run->origin(FsdpKey::version);
  if (calls.empty() || !type) return;
  const bool is_all_lost = s[Field::save_strategy].text() == "no";
  findings
      .add(is_all_lost ? script.at(calls[0], kLostSetting) : kAdvice, Rule::unsaved_model,
           type->key, type->value.span(),
           concat("under a sharded state dict, `save_model()` at ", script.place(calls[0]),
                  " writes no weights",
                  is_all_lost ? ", and the run saves no checkpoint either" : ""))
      .with_help(
          "choose FULL_STATE_DICT, or call `trainer.accelerator.state.fsdp_plugin."
          "set_state_dict_type(\"FULL_STATE_DICT\")` before it");
}

void no_evaluation_data(const Subject& s, const Script& script, Findings& findings) {
  constexpr Field kStrategy = Field::eval_strategy;
  constexpr std::size_t kBeforeEvaluationData = 4;
  if (!among({"steps", "epoch"}, s[kStrategy].text()) || !s.written(kStrategy) ||
      script.mentions("eval_dataset") || script.mentions("evaluator") ||
      may_see_to(s, script, "_strategy") ||
      script.hides_arguments(script.trainer(), kBeforeEvaluationData)) {
    return;
  }
  findings
      .add(kCrash.doubted_if(!s.behaves(Behaviour::wants_evaluation_data_at_once) &&
                                 s[kStrategy].text() == "steps",
                             "the run may end before its first evaluation"),
           Rule::missing_evaluation, s.key(kStrategy), s.span(kStrategy),
           concat("the run evaluates, and ", script.place(script.trainer()),
                  " gives the trainer no `eval_dataset`"))
      .with_help(concat("give it one, or set `", s.key(kStrategy), "` to \"no\""));
}

void blind_early_stopping(const Subject& s, const Script& script, Findings& findings) {
  constexpr Field kMetric = Field::metric_for_best_model;
  const std::vector<NodeId> calls = script.calls_of("EarlyStoppingCallback");
  if (calls.size() != 1 || !s.config().code || !s[kMetric].is_null() ||
      s.may_be_set_elsewhere(name_of(kMetric)) || !s.knows(Field::load_best_model_at_end) ||
      !contains(script.keyword(script.trainer(), "callbacks"), "EarlyStoppingCallback")) {
    return;
  }
  findings
      .add(script.at(calls[0], kCrash), Rule::missing_metric, name_of(kMetric),
           script.tree().span(calls[0]), "`EarlyStoppingCallback` needs a `metric_for_best_model`")
      .with_help("name one, or turn `load_best_model_at_end` on");
}

void endless_data(const Subject& s, const Script& script, Findings& findings) {
  const std::vector<NodeId> calls = script.calls_of("load_dataset");
  if (calls.size() != 1 || script.keyword(calls[0], "streaming") != "True" ||
      !(s[Field::max_steps].number() < 1) || !s.knows(Field::max_steps) ||
      s.may_be_set_elsewhere("max_steps") || script.mentions("max_steps")) {
    return;
  }
  findings.add(kCrash.doubted("the script may turn it into a data set with a length"),
               Rule::invalid_steps, "max_steps",
               s.config().code ? s.config().code->span : s.config().command->span,
               concat(script.place(calls[0]),
                      " streams the data, which then has no length, so the run needs `max_steps`"));
}

}  // namespace

void check_trainer_against_arguments(const Subject& subject, const Script& script,
                                     Findings& findings) {
  for (const auto rule :
       {resume_ignored, unsaved_model, no_evaluation_data, blind_early_stopping, endless_data})
    rule(subject, script, findings);
}

}  // namespace trainargs
