// Arguments that are each valid, and fail together.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("precision") {
  expect_of_arguments({
      {"4.49", "fp16: true, bf16: true", "error conflicting-precision bf16"},
      {"4.49", "fp16_full_eval: true, bf16_full_eval: true",
       "error conflicting-precision bf16_full_eval"},
      {"4.49", "bf16: true, half_precision_backend: apex", "error conflicting-precision bf16"},
      {"4.49", "fp16: false, bf16: true", ""},
  });
}

TEST_CASE("intervals") {
  expect_of_arguments({
      {"4.49", "logging_steps: 0", "error invalid-steps logging_steps"},
      {"4.49", "logging_steps: 0, logging_strategy: epoch", ""},
      {"4.49", "save_steps: 2.5", "error invalid-steps save_steps"},
  });
}

TEST_CASE("loading the best model") {
  expect_of_arguments({
      {"4.57", "eval_strategy: epoch, load_best_model_at_end: true",
       "error strategy-mismatch load_best_model_at_end"},
      {"", "eval_strategy: steps, eval_steps: 40, save_steps: 100, load_best_model_at_end: true",
       "error steps-not-multiple save_steps"},
      {"", "eval_strategy: steps, eval_steps: 50, save_steps: 100, load_best_model_at_end: true",
       ""},
      {"4.57", "eval_strategy: epoch, save_strategy: best, load_best_model_at_end: true", ""},
      {"4.57", "eval_strategy: epoch, save_strategy: best", "error missing-metric save_strategy"},
      {"4.57", "lr_scheduler_type: reduce_lr_on_plateau",
       "error missing-evaluation lr_scheduler_type"},
  });
}

TEST_CASE("a best evaluation between two saves") {
  constexpr std::string_view kBetween =
      "eval_strategy: steps, eval_steps: 1, save_steps: 50, metric_for_best_model: loss, "
      "save_total_limit: 1";
  expect_of_arguments({
      {"4.46", kBetween, ""},
      {"4.47", kBetween, "warning unsaved-best-checkpoint metric_for_best_model"},
      {"4.49", kBetween, "warning unsaved-best-checkpoint metric_for_best_model"},
      {"4.50", kBetween, ""},
      {"4.49", "eval_strategy: steps, eval_steps: 50, save_steps: 50, metric_for_best_model: loss",
       ""},
  });
}

TEST_CASE("workers and accumulation") {
  expect_of_arguments({
      {"4.49", "dataloader_prefetch_factor: 2", "error needs-workers dataloader_prefetch_factor"},
      {"4.49", "dataloader_prefetch_factor: 2, dataloader_num_workers: 1", ""},
      {"4.49",
       "gradient_accumulation_steps: 2, "
       "accelerator_config: {gradient_accumulation_kwargs: {num_steps: 4}}",
       "error conflicting-accumulation accelerator_config.gradient_accumulation_kwargs.num_steps"},
  });
}

TEST_CASE("DeepSpeed") {
  expect_of_arguments({
      {"4.49",
       "deepspeed: {train_batch_size: auto, zero_optimization: {stage: 2}, gradient_clipping: "
       "auto}",
       ""},
      {"4.49",
       "deepspeed: {train_batch_size: auto, zero_optimization: {stage: 2}, gradient_clipping: 0.5}",
       "error deepspeed-mismatch deepspeed.gradient_clipping"},
      {"4.28", "deepspeed: {train_batch_size: auto}", ""},
      {"4.49", "deepspeed: {train_batch_size: auto}", "error deepspeed-mismatch deepspeed"},
      {"4.49",
       "deepspeed: {train_batch_size: auto, zero_optimization: {stage: 3}}, auto_find_batch_size: "
       "true",
       "error batch-size-search auto_find_batch_size"},
      {"4.49",
       "deepspeed: {train_batch_size: auto, zero_optimization: {stage: 2}}, fsdp: full_shard",
       "error conflicting-sharding fsdp"},
      {"4.49", "deepspeed: zero.yaml", "error config-not-json deepspeed"},
  });
}

TEST_CASE("FSDP against other arguments") {
  expect_of_arguments({
      {"4.49", "fsdp: offload", "error conflicting-sharding fsdp"},
      {"4.49", "fsdp: full_shard shard_grad_op", "error conflicting-sharding fsdp"},
      {"4.49", "fsdp: full_shard no_shard", "warning conflicting-sharding fsdp"},
      {"4.49", "fsdp: full_shard full_shard", ""},
      {"4.57", "fsdp: full_shard, gradient_checkpointing: true",
       "warning conflicting-wrap fsdp; warning double-checkpointing gradient_checkpointing"},
      {"", "fsdp: true, gradient_checkpointing: true", ""},
      {"",
       "fsdp: full_shard, gradient_checkpointing: true, fsdp_config: {activation_checkpointing: "
       "true}",
       "error double-checkpointing gradient_checkpointing"},
      {"5.17",
       "fsdp: true, save_only_model: true, fsdp_config: {state_dict_type: SHARDED_STATE_DICT}",
       "error save-only-model save_only_model"},
      {"4.49", "fsdp_config: {xla: true}", "warning fsdp-not-enabled fsdp_config"},
      {"4.49",
       "fsdp: full_shard, fsdp_config: {min_num_params: 9, transformer_layer_cls_to_wrap: A}",
       "error conflicting-wrap min_num_params"},
  });
}

TEST_CASE("a schedule that crashes its first release") {
  expect_of_arguments({
      {"4.41", "lr_scheduler_type: warmup_stable_decay", "error invalid-choice lr_scheduler_type"},
      {"4.42", "lr_scheduler_type: warmup_stable_decay", ""},
  });
}

}  // namespace trainargs
