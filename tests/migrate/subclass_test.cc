// A subclass's own fields on their way to another version of its library.
#include "model/classes/subclass.h"

#include "catalog/fields.h"
#include "migrated.h"

namespace trainargs {
namespace {

/// A pickle of a class in a stack: the class's defaults on those of a checkpoint, then `edits`.
std::string saved(std::string_view class_name, std::string_view stack, std::string_view edits) {
  const Subclass subclass(*find_class(class_name), parse_stack(stack).stack);
  Mapping attributes = subclass.defaults();
  for (const ClassField& row : subclass.info().fields) {
    if (subclass.declares(row.name) && !find_entry(attributes, row.name))
      set_member(attributes, row.name, "computed");
  }
  std::erase_if(attributes, [](const Entry& entry) {
    const std::optional<Field> field = entry.key.field();
    return field && !has(parse_stack("4.36").stack.release().value_or(kLatest), *field);
  });
  if (find_entry(attributes, "bf16")) set_member(attributes, "bf16", false);
  const Value changes = json(edits);
  for (const Entry& edit : *changes.mapping()) set_member(attributes, edit.key, edit.value);
  return edited_checkpoint("bert-4.36", json_line(attributes), class_name);
}

Migrated carried(std::string_view name, std::string_view version, std::string_view edits,
                 std::string_view flags = "--to latest") {
  return migrated_text(saved(concat("trl.", name), concat("trl=", version), edits), flags,
                       "training_args.bin");
}

TEST_SUITE("subclass") {
  TEST_CASE("a renamed field moves, and changed defaults are written out") {
    const Migrated run = migrated_checkpoint("trl-sft-4.46", "--to 4.57,trl=0.24");
    CHECK(run.exit_code == 0);
    CHECK(run["max_length"] == 2048);
    CHECK(run["max_seq_length"] == "absent");
    CHECK(run.action("max_seq_length") == "renamed");
    CHECK(run["packing_strategy"] == "wrapped");
    CHECK(run["chars_per_token"] == "absent");
    CHECK(run["logging_steps"] == 500);
    CHECK(run["bf16"] == false);
    CHECK(run["gradient_checkpointing"] == false);
    CHECK(migrated_checkpoint("trl-sft-4.46", "--to latest")["activation_checkpointing"] == false);
    CHECK(*run.report.find("target_libraries") == json(R"({"trl": ["0.24.0"]})"));
  }

  TEST_CASE("a library that the target leaves out stays as in the source") {
    const Migrated run = migrated_checkpoint("trl-sft-4.46", "--to 4.57");
    CHECK(run["max_seq_length"] == 2048);
    CHECK(contains(run.finding("note subclass-fields"), "trl=VERSION"));
  }

  TEST_CASE("a rename and a spelling also go backwards") {
    const Migrated sft = carried("SFTConfig", "0.24", R"({"max_length": 96})", "--to trl=0.12");
    CHECK(sft["max_seq_length"] == 96);
    CHECK(contains(
        carried("SFTConfig", "0.24", "{}", "--to trl=0.18").finding("warning subclass-fields"),
        "does not go with Transformers 4.37"));
    CHECK(carried("GRPOConfig", "0.24", R"({"scale_rewards": "none", "loss_type": "grpo"})",
                  "--to trl=0.18")["scale_rewards"] == false);
    CHECK(contains(carried("SFTConfig", "0.24", R"({"loss_type": "dft"})", "--to trl=0.18")
                       .finding("error cannot-carry"),
                   "arrives in 0.23.0"));
  }

  TEST_CASE("a lost default is a warning, and a lost choice an error that says what to do") {
    const Migrated plain = carried("DPOConfig", "0.24", "{}");
    CHECK(plain.exit_code == 0);
    CHECK(contains(plain.finding("warning dropped-setting"), "`max_prompt_length`, which was 512"));
    constexpr std::string_view kChosen = R"({"max_prompt_length": 64})";
    CHECK(contains(carried("DPOConfig", "0.24", kChosen).finding("error cannot-carry"),
                   "--drop max_prompt_length"));
    CHECK(carried("DPOConfig", "0.24", kChosen, "--to latest --drop max_prompt_length").exit_code ==
          0);
  }

  TEST_CASE("the first GRPO keeps its loss, and its batch of prompts") {
    const Migrated run = carried("GRPOConfig", "0.14", R"({"num_generations": 4})");
    CHECK(run["per_device_train_batch_size"] == 4);
    CHECK(run["loss_type"] == "grpo");
    CHECK(run["beta"] == 0.04);
    CHECK(run["use_bias_correction_kl"] == false);
    CHECK(run["vllm_importance_sampling_correction"] == "absent");
  }

  TEST_CASE("a limit that only the target has is lifted, or named") {
    CHECK(carried("DPOConfig", "1.0", "{}", "--to trl=0.15")["max_prompt_length"] == Value());
    CHECK(contains(
        carried("DPOConfig", "0.12", "{}", "--to trl=0.9").finding("warning replaced-value"),
        "reads `max_length` null as 512"));
    CHECK(carried("SFTConfig", "0.12", "{}", "--to trl=0.15")["max_seq_length"] == "absent");
    CHECK(carried("GRPOConfig", "1.9", R"({"loss_type": "grpo", "use_bias_correction_kl": false})",
                  "--to trl=0.15")
              .exit_code == 0);
  }

  TEST_CASE("null is never written where a version takes only a number") {
    CHECK(carried("SFTConfig", "0.24", "{}", "--to trl=1.9")["router_aux_loss_coef"] == "absent");
    CHECK(carried("SFTConfig", "1.9", R"({"loss_type": "nll"})")["router_aux_loss_coef"] ==
          "absent");
  }

  TEST_CASE("where a version has both names, the one that was written counts") {
    const auto dpo = [](std::string_view key, std::string_view flags) {
      return migrated_text(concat(R"({"output_dir": "o", "rpo_alpha": 1, )", key, "}"), flags);
    };
    CHECK(dpo(R"("use_logits_to_keep": true)",
              "--from 4.49,trl=0.15 --to 4.49,trl=0.15")["use_logits_to_keep"] == true);
    CHECK(dpo(R"("max_target_length": 64)",
              "--from 4.46,trl=0.12 --to 4.41,trl=0.9")["max_target_length"] == 64);
  }

  TEST_CASE("a class that moved or went is named") {
    const Migrated moved = carried("ORPOConfig", "0.24", "{}");
    CHECK(contains(moved.finding("warning subclass-fields"),
                   "from trl.experimental.orpo import ORPOConfig"));
    CHECK(contains(carried("PPOConfig", "0.24", "{}").finding("error cannot-carry"), "trl=1.12.0"));
    CHECK(contains(carried("PPOv2Config", "0.11", "{}", "--to trl=0.24").printed,
                   "from trl import PPOConfig"));
  }

  TEST_CASE("a recipe gets the defaults of the version that it was written for") {
    constexpr std::string_view kRecipe =
        "output_dir: o\nseed: 1\nmax_steps: 9\npacking: true\nmax_seq_length: 96\n";
    const Migrated run =
        migrated_text(kRecipe, "--from 4.46,trl=0.11 --to 4.57,trl=0.24", "recipe.yaml");
    CHECK(run["max_length"] == 96);
    CHECK(run["learning_rate"] == 5e-5);
    CHECK(run["bf16"] == false);
    const Migrated back =
        migrated_text("output_dir: o\nseed: 1\nmax_steps: 9\npacking: true\nmax_length: 96\n",
                      "--from 4.57,trl=0.24 --to 4.51,trl=0.18 --set packing=false", "recipe.yaml");
    CHECK(back["bf16"] == true);
    const Migrated unsure = migrated_text(kRecipe, "--to latest", "recipe.yaml");
    CHECK(unsure["max_seq_length"] == 96);
    CHECK(unsure.finding("warning removed-key") != "");
  }

  TEST_CASE("the origin file has the library's versions, and check goes by them") {
    const Sandbox box;
    box.write("training_args.bin", file_bytes(checkpoint_path("trl-sft-4.46")));
    REQUIRE(box.run("migrate training_args.bin --to 4.46,trl=0.12").exit_code == 0);
    const Value origin = json(box.read("training_args.origin.json"));
    CHECK(origin.find_path("source.trl")->list()->front() == "0.10.1");
    CHECK(origin.find_path("target.trl")->list()->back() == "0.12.2");
    CHECK(box.run("check training_args.json").exit_code == 0);
    CHECK(contains(box.run("check training_args.json --to latest").out, "error[removed-key]"));
    CHECK(migrated(box, "training_args.json --to latest")["max_length"] == 2048);
    CHECK(box.run("diff training_args.bin training_args.json --to latest").exit_code == 0);
  }

  TEST_CASE("Unsloth's class has its own defaults over those of TRL's") {
    const Migrated run =
        migrated_text(saved("UnslothSFTTrainer.UnslothSFTConfig", "unsloth=2025.9,trl=0.22",
                            R"({"seed": 42, "gradient_accumulation_steps": 2})"),
                      "", "training_args.bin");
    CHECK(run["seed"] == 42);
    CHECK(run["gradient_accumulation_steps"] == "absent");
    CHECK(run.finding("note unknown-class") == "");
  }

  TEST_CASE("the defaults of each of TRL's versions end as fields that the newest declares") {
    for (const char* name : {"SFTConfig", "DPOConfig", "GRPOConfig", "KTOConfig", "RewardConfig"}) {
      const ClassInfo& known = *find_class(Library::trl, name);
      const Subclass last(known, Stack::latest());
      for (const Release version : known.versions) {
        const std::string_view number = info(Library::trl, version).first;
        if (!number.ends_with(".0") || version.index % 4 != 0) continue;
        const Migrated run = carried(name, number, "{}");
        REQUIRE_MESSAGE(run.exit_code == 0, run.printed);
        for (const Entry& entry : *run.output.mapping())
          CHECK_MESSAGE((entry.key.field() || last.declares(entry.key)), number, entry.key);
      }
    }
  }
}

}  // namespace
TEST_CASE("a base setting that the target's trainer overrides gets a warning") {
  constexpr std::string_view kRecipe = R"({"output_dir": "o", "desirable_weight": 2.0,
      "loss_type": "apo_zero_unpaired", "train_sampling_strategy": "group_by_length"})";
  for (const std::string_view target : {"4.57,trl=0.24", "5.3,trl=1.0"}) {
    CHECK(contains(migrated_text(kRecipe, concat("--from 5.17,trl=1.9 --to ", target))
                       .finding("warning replaced-value"),
                   "group_by_length"));
  }
  CHECK(!contains(
      migrated_text(kRecipe, "--from 5.17,trl=1.9 --to latest").finding("warning replaced-value"),
      "group_by_length"));
}

}  // namespace trainargs
