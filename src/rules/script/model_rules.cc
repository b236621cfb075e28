// How the script loads its model, against how it is launched.
#include <algorithm>

#include "base/text.h"
#include "catalog/launch_tables.h"
#include "model/launch/deepspeed_run.h"
#include "model/launch/processes.h"
#include "rules/script/script.h"
#include "rules/versions.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::NodeId;

struct Run {
  const Subject& subject;
  const Script& script;
  NodeId loading;
  std::optional<DeepSpeedRun> deepspeed;

  /// What asks for several processes; not known if nothing does.
  [[nodiscard]] Span spread_at() const {
    const std::optional<ProcessCount> processes = launched_processes(subject.config());
    if (processes && processes->count == 1) return {};
    if (subject.is_on(Field::fsdp)) return subject.span(Field::fsdp);
    if (subject.fsdp()) return subject.launch()->mode()->span();
    return processes ? processes->span : Span();
  }
  [[nodiscard]] bool may_add_adapters() const {
    return std::ranges::any_of(std::array{"peft", "Peft", "lora", "Lora", "LoRA", "adapter"},
                               [&](const char* word) { return script.mentions(word); });
  }
};

void spread_model(const Run& run, Findings& findings) {
  const NodeId map = python::keyword_value(run.script.tree(), run.loading, "device_map");
  const std::string way = map == 0 ? "" : literal_text(run.script.tree(), map).value_or("");
  const Span span = run.spread_at();
  if (!among({"auto", "balanced", "balanced_low_0"}, way) || !span.known ||
      run.script.mentions("ACCELERATE_BYPASS_DEVICE_MAP")) {
    return;
  }
  findings
      .add(run.script.at(run.loading, kCrash.doubted_if(!run.subject.fsdp(),
                                                        "each process may see only one GPU")),
           Rule::device_map, "device_map", span,
           concat("this run has several processes, and ", run.script.place(map),
                  " spreads each one's model over all GPUs with `device_map=\"", way, "\"`"))
      .with_help("load the model without `device_map`");
}

/// Under ZeRO-3 the arguments, once made, have DeepSpeed place the weights as they are loaded.
void placed_twice(const Run& run, Findings& findings) {
  const Script& script = run.script;
  const NodeId map = python::keyword_value(script.tree(), run.loading, "device_map");
  const std::shared_ptr<const Code>& code = run.subject.config().code;
  if (map == 0 || script.tree().text_of(map) == "None" || !run.deepspeed ||
      zero_stage(run.deepspeed->root) != 3 ||
      run.deepspeed->giver != DeepSpeedRun::Giver::arguments || script.mentions("zero3") ||
      (code && code->span.begin > script.tree()[map].begin)) {
    return;
  }
  const bool is_literal = literal_text(script.tree(), map).has_value();
  findings
      .add(script.at(run.loading, kCrash.doubted_if(!is_literal || script.mentions("quantiz"),
                                                    "it may be None, or the model quantized")),
           Rule::device_map, "device_map", run.deepspeed->named_at,
           concat("ZeRO stage 3 refuses the `device_map` with which ", script.place(map),
                  " loads the model"))
      .with_help("load the model without it");
}

/// The call that says how the model is quantized; 0 if it is not.
NodeId quantization_of(const Run& run) {
  std::vector<NodeId> calls{run.loading};
  if (!among({"", "None"}, run.script.keyword(run.loading, "quantization_config")))
    calls = run.script.calls_of("BitsAndBytesConfig");
  const bool is_on = calls.size() == 1 && (run.script.keyword(calls[0], "load_in_4bit") == "True" ||
                                           run.script.keyword(calls[0], "load_in_8bit") == "True");
  return is_on ? calls[0] : 0;
}

void quantized_model(const Run& run, Findings& findings) {
  const Script& script = run.script;
  const NodeId call = quantization_of(run);
  const std::optional<FsdpRun>& fsdp = run.subject.fsdp();
  if (call == 0 || !fsdp || fsdp->is_fsdp2() || script.hides_arguments(call, 1) ||
      script.mentions("quant_storage") || (*fsdp)[FsdpKey::ignored_modules].truthy() ||
      !run.spread_at().known) {
    return;
  }
  findings
      .add(script.at(call,
                     script.at(run.loading,
                               Versions(Library::transformers, run.subject.stack()).unless({}))),
           Rule::quantized_model, "fsdp", run.spread_at(),
           concat("FSDP cannot flatten the integer weights that ", script.place(call), " loads"))
      .with_help(
          "use 4 bits, with `bnb_4bit_quant_storage` set to the model's dtype (from Transformers "
          "4.39)");
}

void half_precision_weights(const Run& run, Findings& findings) {
  const Script& script = run.script;
  const auto is_half = [&](std::string_view name) {
    return among({"torch.float16", "torch.half", "\"float16\"", "'float16'"},
                 script.keyword(run.loading, name));
  };
  if (!run.subject.is_on(Field::fp16) || !(is_half("dtype") || is_half("torch_dtype")) ||
      run.subject.is_on(Field::deepspeed) || run.deepspeed || run.subject.fsdp() ||
      run.may_add_adapters() || script.mentions("float32") || script.mentions(".float()")) {
    return;
  }
  findings
      .add(kCrash.doubted("the launch may bring DeepSpeed or FSDP, which keep their own copy"),
           Rule::conflicting_precision, "fp16", run.subject.span(Field::fp16),
           concat("`fp16` cannot unscale the gradients of weights that ", script.place(run.loading),
                  " loads as float16"))
      .with_help("load the model as float32: `fp16` itself computes in half precision");
}

/// TRL starts DeepSpeed for the reference model before the Trainer has filled in the schedule.
void reference_model(const Run& run, Findings& findings) {
  const Script& script = run.script;
  const Value* steps =
      run.deepspeed ? run.deepspeed->find("scheduler.params.total_num_steps") : nullptr;
  if (run.deepspeed && !is_auto(steps))
    steps = run.deepspeed->find("scheduler.params.warmup_num_steps");
  if (script.trainer_class().name != "DPOTrainer" || !is_auto(steps) ||
      !run.deepspeed->find("optimizer") ||
      (run.may_add_adapters() &&
       among({"", "None"}, script.keyword(script.trainer(), "ref_model")))) {
    return;
  }
  const std::optional<Prediction> what =
      Versions(Library::trl, run.subject.stack()).refusal(kReferenceModelGetsSchedule);
  if (!what) return;
  findings
      .add(*what, Rule::reference_model, "scheduler", steps->span(),
           "DPOTrainer starts DeepSpeed for its reference model while the scheduler still says "
           "\"auto\"")
      .with_related(run.deepspeed->named_at, "the run that uses it")
      .with_help(
          "take `optimizer` and `scheduler` out of the DeepSpeed config, so that the Trainer's own "
          "are used");
}

}  // namespace

void check_model_against_launch(const Subject& subject, const Script& script, Findings& findings) {
  const Run run{subject, script, script.model_loading(),
                deepspeed_run(subject, DeepSpeedLaunch::of(subject.launch()))};
  reference_model(run, findings);
  if (run.loading == 0) return;
  for (const auto rule : {spread_model, placed_twice, quantized_model, half_precision_weights})
    rule(run, findings);
}

}  // namespace trainargs
