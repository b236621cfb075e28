// Precision, data loading and gradient accumulation.
#include "base/text.h"
#include "rules/rules.h"

namespace trainargs {
namespace {

void conflicting_precision(const Subject& s, Findings& findings) {
  const auto refuse = [&](Field field, std::string_view other) {
    findings
        .add(kCrash, Rule::conflicting_precision, name_of(field), s.span(field),
             concat("`", name_of(field), "` cannot go with ", other))
        .with_help("turn one of them off");
  };
  if (s.is_on(Field::bf16)) {
    if (s.is_on(Field::fp16)) refuse(Field::bf16, "`fp16`");
    if (s[Field::half_precision_backend].text() == "apex") refuse(Field::bf16, "the Apex backend");
    if (s.is_on(Field::sharded_ddp)) refuse(Field::bf16, "`sharded_ddp`");
  }
  if (s.is_on(Field::bf16_full_eval) && s.is_on(Field::fp16_full_eval) &&
      s.behaves(Behaviour::rejects_two_eval_precisions)) {
    refuse(Field::bf16_full_eval, "`fp16_full_eval`");
  }
  for (const Field precision : {Field::fp16, Field::bf16}) {
    if (s.is_on(precision) && s.is_on(Field::fsdp) &&
        s.behaves(Behaviour::fsdp_rejects_mixed_precision)) {
      refuse(precision, concat("FSDP in Transformers ", s.release_name()));
    }
  }
}

void needs_workers(const Subject& s, Findings& findings) {
  if (s[Field::dataloader_num_workers].number() != 0) return;
  for (const Field field : {Field::dataloader_prefetch_factor, Field::dataloader_persistent_workers,
                            Field::dataloader_multiprocessing_context}) {
    if (!s.is_on(field)) continue;
    findings
        .add(kCrash, Rule::needs_workers, name_of(field), s.span(field),
             concat("`", name_of(field),
                    "` needs worker processes, and `dataloader_num_workers` is 0"))
        .with_help("set `dataloader_num_workers`, or remove this");
  }
}

void conflicting_accumulation(const Subject& s, Findings& findings) {
  const Value* steps =
      s[Field::accelerator_config].find_path("gradient_accumulation_kwargs.num_steps");
  if (!steps || !(s[Field::gradient_accumulation_steps].number() > 1)) return;
  findings
      .add(kCrash, Rule::conflicting_accumulation,
           "accelerator_config.gradient_accumulation_kwargs.num_steps", steps->span(),
           "`num_steps` cannot go with a `gradient_accumulation_steps` above 1")
      .with_help("keep one of them");
}

}  // namespace

void check_resources(const Subject& subject, Findings& findings) {
  for (const auto rule : {conflicting_precision, needs_workers, conflicting_accumulation}) {
    rule(subject, findings);
  }
}

}  // namespace trainargs
