// Carrying fields and values from one release to another.
#include "catalog/fields.h"
#include "migrated.h"

namespace trainargs {
namespace {

TEST_CASE("every removed or deprecated field has a deprecation") {
  for (const Field field : kAllFields) {
    CAPTURE(name_of(field));
    CHECK((deprecation_of(field) == nullptr) == (has(kLatest, field) && !is_alias(field, kLatest)));
  }
}

TEST_CASE("a written config keeps what its author wrote") {
  constexpr std::string_view kConfig = R"({"output_dir": "o", "eval_strategy": "no"})";
  CHECK(migrated_text(kConfig).output == json(kConfig));
}

TEST_CASE("evaluation_strategy is renamed each way") {
  const Migrated forwards = migrated_text(R"({"evaluation_strategy": "epoch"})", "--to 4.51");
  CHECK(forwards.output == json(R"({"eval_strategy": "epoch"})"));
  CHECK(forwards.action("evaluation_strategy") == "renamed");
  CHECK(migrated_text(R"({"output_dir": "o", "eval_strategy": "epoch"})", "--to 4.40").output ==
        json(R"({"output_dir": "o", "evaluation_strategy": "epoch"})"));
}

TEST_CASE("of both names of the evaluation strategy, the one that is not null counts") {
  for (const std::string_view config :
       {R"({"evaluation_strategy": null, "eval_strategy": "epoch"})",
        R"({"evaluation_strategy": "epoch", "eval_strategy": null})"}) {
    CAPTURE(config);
    CHECK(migrated_text(config, "--to 4.51")["eval_strategy"] == "epoch");
    CHECK(migrated_text(config, "--to 4.40")["evaluation_strategy"] == "epoch");
  }
}

TEST_CASE("warmup_ratio and logging_dir go to the newest release") {
  const Migrated run =
      migrated_text("warmup_ratio: 0.05\nlogging_dir: tb\n", "--to 5.17", "training_args.yaml");
  CHECK(run.output == json(R"({"warmup_steps": 0.05})"));
  CHECK(contains(run.finding("warning dropped-setting"), "TENSORBOARD_LOGGING_DIR"));
}

TEST_CASE("an unset eval_steps reaches a release that needs a number") {
  const Migrated idle = migrated_text(R"({"output_dir": "o"})", "--from 4.46 --to 3.1");
  CHECK(idle.exit_code == 0);
  CHECK(idle["eval_steps"] == "absent");
  CHECK(migrated_text(R"({"output_dir": "o", "eval_strategy": "steps", "logging_steps": 7})",
                      "--from 4.46 --to 3.1")["eval_steps"] == 7);
}

TEST_CASE("a warm-up over the whole run never becomes one step") {
  const Migrated refused = migrated_text(R"({"warmup_ratio": 1.0})", "--to 5.17");
  CHECK(refused.exit_code == 1);
  CHECK(contains(refused.finding("error cannot-carry"), "--set warmup_steps"));
  CHECK(migrated_text(R"({"warmup_ratio": 1.0, "max_steps": 70})", "--to 5.17")["warmup_steps"] ==
        70);
}

TEST_CASE("a fractional warmup_steps goes back to warmup_ratio") {
  const Migrated run = migrated_text(R"({"warmup_steps": 0.05})", "--from 5.17 --to 4.57");
  CHECK(run["warmup_ratio"] == 0.05);
  CHECK(run["warmup_steps"] == "absent");
}

TEST_CASE("the default of an old field never overwrites what was written under the new name") {
  CHECK(migrated_text(R"({"warmup_steps": 0.05, "use_cache": false, "seed": 1})",
                      "--to 4.57")["warmup_ratio"] == 0.05);
  CHECK(migrated_text(R"({"eval_strategy": "epoch"})", "--to 4.40 --minimal").output ==
        json(R"({"evaluation_strategy": "epoch"})"));
}

TEST_CASE("a per-GPU batch size overrides the per-device one") {
  const Migrated run = migrated_edit("bert-4.36", R"({"per_gpu_eval_batch_size": 4})", "--to 4.49");
  CHECK(run["per_device_eval_batch_size"] == 4);
  CHECK(run["per_gpu_eval_batch_size"] == "absent");
}

TEST_CASE("what only one of two constructors derives is written out or reported") {
  CHECK(migrated_text(R"({"use_cpu": true})", "--from 4.49 --to 4.28")["dataloader_pin_memory"] ==
        false);
  CHECK(contains(migrated_text(R"({"no_cuda": true})", "--from 4.28 --to 4.49")
                     .finding("warning derived-value"),
                 "dataloader_pin_memory"));
}

TEST_CASE("group_by_length becomes a sampling strategy, and back") {
  CHECK(migrated_text(R"({"group_by_length": true})", "--to 5.2").output ==
        json(R"({"train_sampling_strategy": "group_by_length"})"));
  CHECK(migrated_text(R"({"train_sampling_strategy": "group_by_length"})", "--to 4.57").output ==
        json(R"({"group_by_length": true})"));
}

TEST_CASE("an old default optimizer gets its successor, with a warning") {
  const Migrated run = migrated_checkpoint("default-optimizer-4.28", "--to 4.57");
  CHECK(run["optim"] == "adamw_torch");
  CHECK(contains(run.finding("warning replaced-value"), "adamw_hf"));
}

TEST_CASE("a default that changed is written out") {
  const Migrated run = migrated_checkpoint("default-optimizer-4.28", "--to 4.49");
  CHECK(run["optim"] == "adamw_hf");
  CHECK(run["save_safetensors"] == false);
}

TEST_CASE("a setting that shaped the model is never dropped in silence") {
  const Migrated run = migrated_edit("bert-4.36", R"({"neftune_noise_alpha": 5})", "--to 4.28");
  CHECK(run.exit_code == 1);
  CHECK(run.output.is_null());
  CHECK(contains(run.finding("error cannot-carry"), "--drop neftune_noise_alpha"));
}

TEST_CASE("a recipe's own keys pass through") {
  const Migrated run = migrated_text(
      "model_name_or_path: m\nlora_r: 8\noutput_dir: o\nbf16: true\nevaluation_strategy: epoch\n",
      "", "recipe.yaml");
  CHECK(run.output == json(R"({"output_dir": "o", "bf16": true, "eval_strategy": "epoch",
                               "model_name_or_path": "m", "lora_r": 8})"));
  CHECK(contains(run.finding("note extra-keys"), "allow_extra_keys=True"));
}

TEST_CASE("where the best model was saved at each evaluation, the save settings follow") {
  constexpr std::string_view kEpochs =
      R"({"output_dir": "o", "evaluation_strategy": "epoch", "load_best_model_at_end": true})";
  CHECK(migrated_text(kEpochs, "--from 4.8")["save_strategy"] == "epoch");
  CHECK(migrated_text(kEpochs, "--from 4.9").exit_code == 1);
  CHECK(migrated_text(R"({"output_dir": "o", "evaluation_strategy": "steps", "eval_steps": 70,
                          "load_best_model_at_end": true})",
                      "--from 4.1")["save_steps"] == 70);
}

TEST_CASE("unmatched strategies show that a snapshot is from before they had to match") {
  const Migrated dump = migrated_text(R"({"output_dir": "o", "evaluation_strategy": "epoch",
      "load_best_model_at_end": true})",
                                      "--from 4.8 --to 4.8 --full");
  const Migrated run = migrated_text(json_document(dump.output));
  CHECK(run.exit_code == 0);
  CHECK(*run.report.find("target") == "4.8");
}

TEST_CASE("a fraction in an old warmup_steps was a step, not a ratio") {
  for (const std::string_view flags : {"", "--to 4.49", "--to 5.17"}) {
    CAPTURE(flags);
    const Migrated run = migrated_edit("bert-4.36", R"({"warmup_steps": 0.1})", flags);
    CHECK(run["warmup_steps"] == 1);
    CHECK(contains(run.finding("warning replaced-value"), "warmup_steps"));
  }
}

TEST_CASE("a ratio that warmup_steps overrode is not carried to another release") {
  const Migrated run = migrated_edit("bert-4.36", R"({"warmup_steps": 100})", "--to 4.49");
  CHECK(run["warmup_steps"] == 100);
  CHECK(run["warmup_ratio"] == "absent");
}

TEST_CASE("the first default of a field that the source lacked is not written") {
  CHECK(migrated_checkpoint("bert-4.36", "--to 5.17")["trackio_space_id"] == "absent");
  CHECK(migrated_checkpoint("whisper-seq2seq-4.57", "--to 5.17")["trackio_space_id"] == "trackio");
}

TEST_CASE("false, zero and an empty mapping are settings where the default is null") {
  CHECK(contains(migrated_edit("bert-4.36", R"({"ddp_broadcast_buffers": false})", "--to 4.28")
                     .finding("error cannot-carry"),
                 "ddp_broadcast_buffers"));
  CHECK(contains(
      migrated_edit("bert-4.36", R"({"data_seed": 0})", "--to 4.17").finding("error cannot-carry"),
      "data_seed"));
  CHECK(migrated_edit("bert-4.36", R"({"gradient_checkpointing_kwargs": {}})",
                      "--to 5.17")["gradient_checkpointing_kwargs"] == Mapping());
}

TEST_CASE("a backend that only the newer name takes is reported under that name") {
  const Migrated run = migrated_edit("bert-4.36", R"({"ddp_backend": "nccl"})", "--to 4.28");
  CHECK(run.exit_code == 0);
  CHECK(contains(run.finding("warning dropped-setting"), "ddp_backend"));
  CHECK(migrated_edit("bert-4.36", R"({"ddp_backend": "mpi"})", "--to 4.28")["xpu_backend"] ==
        "mpi");
}

TEST_CASE("a choice that only one release makes for the user is reported") {
  CHECK(
      contains(migrated_checkpoint("llama-fsdp-4.49", "--to 4.46").finding("note changed-default"),
               "public"));
  CHECK(contains(migrated_edit("bert-4.36", R"({"half_precision_backend": "cpu_amp"})", "--to 5.17")
                     .finding("warning replaced-value"),
                 "cpu_amp"));
}

}  // namespace
}  // namespace trainargs
