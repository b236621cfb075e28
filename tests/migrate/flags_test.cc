// The flags that change what is written.
#include "migrated.h"

namespace trainargs {
namespace {

TEST_CASE("--set gives a field a value, which is validated") {
  const Migrated run = migrated_checkpoint("bert-4.36", "--set seed=7 --set learning_rate=1e-4");
  CHECK(run["seed"] == 7);
  CHECK(run["learning_rate"] == 1e-4);
  const Migrated slip = migrated_checkpoint("bert-4.36", "--set optim=adam");
  CHECK(slip.exit_code == 1);
  CHECK(contains(slip.finding("error invalid-choice"), "adam"));
}

TEST_CASE("--set reaches into fsdp_config") {
  const Migrated run =
      migrated_checkpoint("llama-fsdp-4.49", "--set fsdp_config.use_orig_params=false");
  CHECK(run["fsdp_config.use_orig_params"] == false);
  CHECK(run["fsdp_config.activation_checkpointing"] == true);
}

TEST_CASE("--keep writes a default, a derived value or an attached attribute") {
  const Migrated run = migrated_checkpoint("bert-4.36", "--keep seed --keep do_eval");
  CHECK(run["seed"] == 42);
  CHECK(run["do_eval"] == true);
  CHECK(migrated_checkpoint("hung-attribute-4.46", "--keep max_seq_length")["max_seq_length"] ==
        512);
}

TEST_CASE("--drop leaves a field out and waives its error") {
  CHECK(migrated_checkpoint("bert-4.36", "--drop weight_decay")["weight_decay"] == "absent");
  CHECK(migrated_edit("bert-4.36", R"({"past_index": 2})", "--to 5.17").exit_code == 1);
  CHECK(migrated_edit("bert-4.36", R"({"past_index": 2})", "--to 5.17 --drop past_index").output ==
        migrated_checkpoint("bert-4.36", "--to 5.17").output);
}

TEST_CASE("--minimal drops the defaults of a written config") {
  CHECK(migrated_text(R"({"output_dir": "o", "seed": 42, "bf16": true})", "--minimal").output ==
        json(R"({"output_dir": "o", "bf16": true})"));
}

TEST_CASE("--full writes every field, and means the same run") {
  for (const std::string_view name : {"bert-4.36", "llama-fsdp-4.49", "qwen-fsdp2-5.17"}) {
    CAPTURE(name);
    const std::string from = concat("--from ", last_part(name, '-'));
    const Migrated full = migrated_checkpoint(name, from + " --full");
    CHECK(full["adam_beta1"] == 0.9);
    CHECK(migrated_text(json_document(full.output), from).output ==
          migrated_checkpoint(name, from).output);
  }
}

TEST_CASE("--best-effort writes a snapshot that was edited into something invalid") {
  constexpr std::string_view kEdit = R"({"save_strategy": "steps"})";
  CHECK(migrated_edit("bert-4.36", kEdit).exit_code == 1);
  const Migrated run = migrated_edit("bert-4.36", kEdit, "--best-effort");
  CHECK(run.exit_code == 0);
  CHECK(run["load_best_model_at_end"] == true);
  CHECK(!run.finding("warning strategy-mismatch").empty());
}

TEST_CASE("--best-effort leaves out what cannot be carried") {
  const Migrated run =
      migrated_edit("bert-4.36", R"({"past_index": 2})", "--to 5.17 --best-effort");
  CHECK(run.output == migrated_checkpoint("bert-4.36", "--to 5.17").output);
  CHECK(contains(run.finding("warning cannot-carry"), "past_index"));
}

}  // namespace
}  // namespace trainargs
