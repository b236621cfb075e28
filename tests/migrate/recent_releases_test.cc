// What changed from 5.1 on, values that stopped working, and the settings that swap in other
// kernels.
#include "../support/checking.h"
#include "migrated.h"

namespace trainargs {
namespace {

TEST_CASE("gradient_checkpointing is renamed each way") {
  constexpr std::string_view kOld =
      R"({"gradient_checkpointing": false, "gradient_checkpointing_kwargs": {}})";
  constexpr std::string_view kNew =
      R"({"activation_checkpointing": false, "activation_checkpointing_kwargs": {}})";
  CHECK(migrated_text(kOld, "--to 5.22").output == json(kOld));
  CHECK(migrated_text(kOld, "--to 5.23").output == json(kNew));
  CHECK(migrated_text(kNew, "--to 5.22").output == json(kOld));
}

TEST_CASE("of both names of checkpointing, the new one counts unless it is null") {
  const auto carried = [](std::string_view value, std::string_view flags) {
    return migrated_text(concat(R"({"gradient_checkpointing": true, "activation_checkpointing": )",
                                value, "}"),
                         flags)
        .output;
  };
  CHECK(carried("false", "--to 5.27") == json(R"({"activation_checkpointing": false})"));
  CHECK(carried("null", "--to 5.27") == json(R"({"activation_checkpointing": true})"));
  CHECK(carried("false", "--to 5.22") == json(R"({"gradient_checkpointing": false})"));
  CHECK(carried("null", "--to 5.22") == json(R"({"gradient_checkpointing": true})"));
  CHECK(carried("true", "--to 5.27 --set gradient_checkpointing=false") ==
        json(R"({"activation_checkpointing": false})"));
}

TEST_CASE("a snapshot with both names of checkpointing gives the one that its target goes by") {
  constexpr std::string_view kEdit = R"({"gradient_checkpointing": true,
      "activation_checkpointing": true, "activation_checkpointing_kwargs": null})";
  const Migrated own = migrated_edit("qwen-fsdp2-5.17", kEdit);
  CHECK(own["activation_checkpointing"] == true);
  CHECK(own["gradient_checkpointing"] == "absent");
  const Migrated older = migrated_edit("qwen-fsdp2-5.17", kEdit, "--to 5.22");
  CHECK(older["activation_checkpointing"] == "absent");
  CHECK(older["gradient_checkpointing"] == true);
}

TEST_CASE("activation_checkpointing alone is an argument or an FSDP key, by the file's name") {
  constexpr std::string_view kText = R"({"activation_checkpointing": true})";
  CHECK(migrated_text(kText, "--to 5.27").output == json(kText));
  CHECK(migrated_text(kText, "--to 5.27", "fsdp.json")["fsdp_config.activation_checkpointing"] ==
        true);
}

TEST_CASE("the full arguments have no old name that an edit could be lost in") {
  const Migrated run = migrated_text(R"({"gradient_checkpointing": true})", "--to 5.27 --full");
  CHECK(run["activation_checkpointing"] == true);
  CHECK(run["gradient_checkpointing"] == "absent");
}

TEST_CASE("a recipe keeps its own activation_checkpointing, unless its release has the field") {
  constexpr std::string_view kRecipe =
      R"({"seed": 1, "activation_checkpointing": true, "model": "m"})";
  CHECK(migrated_text(kRecipe, "--to 4.57").output == json(kRecipe));
  CHECK(migrated_text(kRecipe, "--from 5.27 --to 4.57")["gradient_checkpointing"] == true);
}

TEST_CASE("gradient_checkpointing is deprecated only for a target") {
  expect_of_arguments({
      {"", "gradient_checkpointing: true", ""},
      {"5.22", "gradient_checkpointing: true", ""},
      {"5.23", "gradient_checkpointing: true", "warning deprecated-key gradient_checkpointing"},
      {"5.23", "gradient_checkpointing: true, activation_checkpointing: true", ""},
      {"5.23", "gradient_checkpointing: true, activation_checkpointing: false",
       "warning ignored-key gradient_checkpointing"},
      {"5.22", "activation_checkpointing: true", "error too-new-key activation_checkpointing"},
      {"5.22", "activation_checkpointing: true, model: m", ""},
      {"5.23",
       "activation_checkpointing: true, fsdp: true, fsdp_config: {activation_checkpointing: true}",
       "error double-checkpointing activation_checkpointing"},
  });
}

TEST_CASE("gradient_checkpointing is renamed only where no script can have declared it") {
  constexpr std::string_view kName = "training_args.yaml";
  constexpr std::string_view kPlain = "gradient_checkpointing: true\n";
  constexpr std::string_view kRecipe = "gradient_checkpointing: true\nmodel: m\n";
  CHECK(fixed(kName, kPlain) == kPlain);
  CHECK(fixed(kName, kPlain, "--to 5.27") == "activation_checkpointing: true\n");
  CHECK(fixed(kName, kRecipe, "--to 5.27") == kRecipe);
}

TEST_CASE("a null that stopped working is refused by check, and replaced by migrate") {
  expect_of_arguments({
      {"5.2", "max_grad_norm: null", ""},
      {"5.3", "max_grad_norm: null", "error wrong-type max_grad_norm"},
      {"4.39", "num_train_epochs: null, max_steps: 9", ""},
      {"4.40", "num_train_epochs: null, max_steps: 9", "error wrong-type num_train_epochs"},
  });
  const Migrated run = migrated_edit(
      "bert-4.36", R"({"max_grad_norm": null, "num_train_epochs": null, "max_steps": 9})",
      "--to 5.27");
  CHECK(run["max_grad_norm"] == 0.0);
  CHECK(run["num_train_epochs"] == "absent");
  CHECK(contains(run.finding("note replaced-value"), "null"));
}

TEST_CASE("a boolean for sharded_ddp is refused where it crashes, and written as a word") {
  expect_of_arguments({
      {"4.31", "sharded_ddp: true", ""},
      {"4.32", "sharded_ddp: true", "error wrong-type sharded_ddp"},
      {"4.34", "sharded_ddp: false", "error wrong-type sharded_ddp"},
  });
  CHECK(migrated_text(R"({"output_dir": "o", "sharded_ddp": true})", "--to 4.33")["sharded_ddp"] ==
        "simple");
}

TEST_CASE("each release is judged by its own source") {
  expect_of_arguments({
      {"5.1", "group_by_length: true", ""},
      {"5.1", "report_to: all", ""},
      {"5.2", "report_to: all", "error invalid-choice report_to"},
      {"5.3", "report_to: all", ""},
      {"5.4", "lr_scheduler_type: greedy, eval_strategy: epoch", ""},
      {"5.7", "optim: adamw_apex_fused", ""},
      {"5.14", "warmup_ratio: 0.1", "warning deprecated-key warmup_ratio"},
  });
}

TEST_CASE("FSDP2 goes by the strategy word from 5.4") {
  constexpr std::string_view kConfig = R"({"fsdp": "full_shard", "fsdp_config": {"version": 2}})";
  constexpr std::string_view kKey = "fsdp_config.reshard_after_forward";
  CHECK(migrated_text(kConfig, "--from 5.3 --to 5.27")[kKey] == false);
  CHECK(migrated_text(kConfig, "--from 5.4 --to 5.27")[kKey] == "absent");
}

TEST_CASE("wrapping by a size of 0 wraps nothing") {
  CHECK(migrated_text(R"({"fsdp": true, "fsdp_config": {"auto_wrap_policy": "SIZE_BASED_WRAP"}})",
                      "--from 5.27 --to 5.3")["fsdp"] == "full_shard");
}

TEST_CASE("an FSDP1 run is carried to the newest release, with what to choose") {
  const Migrated run = migrated_checkpoint("llama-fsdp-4.49", "--to 5.27");
  CHECK(run["fsdp_config.version"] == 1);
  CHECK(contains(run.finding("note deprecated-key"), "--fsdp-version 2"));
  CHECK(
      contains(migrated_checkpoint("hybrid-fsdp-4.49", "--to 5.27").finding("note deprecated-key"),
               "dp_replicate_size"));
}

TEST_CASE("a setting that swaps in other kernels is never dropped unasked") {
  for (const auto& [key, target] :
       {std::pair{"use_ipex", "4.57"}, {"torch_compile", "4.20"}, {"use_liger_kernel", "4.44"}}) {
    const Migrated run = migrated_text(concat(R"({"output_dir": "o", ")", key, R"(": true})"),
                                       concat("--to ", target));
    CHECK(contains(run.finding("error cannot-carry"), concat("--drop ", key)));
  }
  CHECK(migrated_text(
            R"({"output_dir": "o", "torch_compile": true, "torch_compile_backend": "eager"})",
            "--to 4.20")
            .output == json(R"({"output_dir": "o", "torchdynamo": "eager"})"));
}

}  // namespace
}  // namespace trainargs
