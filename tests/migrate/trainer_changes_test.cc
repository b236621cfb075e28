// The expected values are those that tools/differential/training.py saw in real trainings.
#include "../cli/fixtures.h"
#include "../support/checking.h"
#include "migrated.h"

namespace trainargs {
namespace {

constexpr std::string_view kAccumulates = R"("gradient_accumulation_steps": 4)";

Migrated moved(std::string_view members, std::string_view flags) {
  return migrated_text(
      concat(R"({"output_dir": "o", "optim": "adamw_torch", "num_train_epochs": 2)",
             members.empty() ? "" : ", ", members, "}"),
      flags);
}

/// The causes that are named at this severity.
std::string causes(const Migrated& run, std::string_view severity = "warning") {
  std::vector<std::string_view> names;
  for (const Value& finding : items(run.report, "diagnostics")) {
    if (at(finding, "rule") == Value("trainer-change") &&
        at(finding, "severity") == Value(severity))
      names.push_back(split(at(finding, "message").text(), ":")[0]);
  }
  return join(names, "; ");
}

}  // namespace

TEST_SUITE_BEGIN("trainer changes");

TEST_CASE("a run with accumulation trains differently on 5.17 than on 4.36, and is told why") {
  const Migrated run = moved(kAccumulates, "--from 4.36 --to 5.17 --new-defaults");
  CHECK(run.exit_code == 0);
  CHECK(causes(run) == "steps in an epoch; end of an epoch; sample order; loss under accumulation");
  const std::string told = run.finding("warning trainer-change");
  CHECK(contains(told, "Transformers 4.36 rounds them down; 5.17 rounds them up"));
  CHECK(contains(told, "set `max_steps`"));
  CHECK(contains(told, "`--set accelerator_config.use_seedable_sampler=false`"));
}

TEST_CASE("from 4.57 to 5.17 only some models differ, which is a note") {
  const Migrated run = moved(kAccumulates, "--from 4.57 --to 5.17");
  CHECK(causes(run).empty());
  CHECK(causes(run, "note") == "loss under accumulation; token count");
  CHECK(contains(run.finding("note trainer-change"), "for models like BERT"));
}

TEST_CASE("each change is placed at its release, and only for the runs that it touches") {
  struct Row {
    std::string_view members, from, to, causes;
  };
  constexpr std::string_view kWarmsUp = R"("lr_scheduler_type": "warmup_stable_decay",
      "lr_scheduler_kwargs": {"num_decay_steps": 5, "num_stable_steps": 5, "min_lr_ratio": 0.1})";
  constexpr std::string_view kTimeScale =
      R"("lr_scheduler_type": "inverse_sqrt", "lr_scheduler_kwargs": {"timescale": 9})";
  for (const Row& row : std::initializer_list<Row>{
           {kAccumulates, "4.26", "4.27", "end of an epoch"},
           {kAccumulates, "4.38", "4.45", ""},
           {kAccumulates, "4.45", "4.46", "end of an epoch; loss under accumulation"},
           {kAccumulates, "4.51", "4.52", "steps in an epoch; end of an epoch"},
           {kAccumulates, "4.52", "4.51", "steps in an epoch; end of an epoch"},
           {R"("gradient_accumulation_steps": 4, "max_steps": 9)", "4.51", "4.52",
            "end of an epoch"},
           {R"("gradient_accumulation_steps": 4, "label_smoothing_factor": 0.1)", "5.9", "5.15",
            "loss under accumulation"},
           {kAccumulates, "5.0", "5.2", "loss under accumulation"},
           {kAccumulates, "5.3", "5.6", "loss under accumulation"},
           {R"("gradient_accumulation_steps": 2)", "4.51", "4.52", "steps in an epoch"},
           {R"("label_smoothing_factor": 0.1)", "4.20", "4.21", "label smoothing"},
           {R"("group_by_length": true, "eval_strategy": "epoch")", "4.57", "5.16",
            "grouped evaluation"},
           {"", "4.51", "4.52", ""},
           {"", "4.30", "4.31", "sample order"},
           {"", "4.31", "4.37", ""},
           {"", "4.37", "4.38", "sample order"},
           {R"("group_by_length": true)", "4.37", "5.17", ""},
           {R"("data_seed": 1)", "4.45", "4.46", "sample order"},
           {R"("data_seed": 42)", "4.45", "4.46", ""},
           {R"("accelerator_config": {"use_seedable_sampler": false})", "4.41", "4.36", ""},
           {"", "4.45", "4.48", "token count"},
           {kWarmsUp, "4.48", "4.49", "warm-up"},
           {kTimeScale, "5.3", "5.6", "schedule"},
           {kAccumulates, "4.36", "4.36", ""},
       }) {
    INFO(row.members, " from ", row.from, " to ", row.to);
    CHECK(causes(moved(row.members, concat("--from ", row.from, " --to ", row.to,
                                           " --new-defaults"))) == row.causes);
  }
}

TEST_CASE("a change is named for a release that has the setting under its old name") {
  CHECK(
      contains(causes(moved(R"("evaluation_strategy": "steps")", "--from 4.36 --to 5.27"), "note"),
               "final evaluation"));
  CHECK(contains(causes(moved(R"("eval_strategy": "steps")", "--from 5.27 --to 4.36"), "note"),
                 "final evaluation"));
}

TEST_CASE("the setting that compensates ends the warning") {
  CHECK(
      causes(moved("", "--from 4.36 --to 4.41 --set accelerator_config.use_seedable_sampler=false"))
          .empty());
  const std::string_view seeded = R"("data_seed": 1)";
  CHECK(contains(
      moved(seeded, "--from 4.41 --to 4.46 --new-defaults").finding("warning trainer-change"),
      "`--set data_seed=null`"));
  CHECK(causes(moved(seeded, "--from 4.41 --to 4.46 --set data_seed=null")).empty());
  CHECK(causes(moved(kAccumulates, "--from 4.51 --to 4.52 --set max_steps=20")) ==
        "end of an epoch");
}

TEST_CASE("no setting is offered where none brings the old order back") {
  for (const std::string_view flags : {"--from 4.28 --to 4.41", "--from 4.41 --to 4.36"}) {
    const std::string told = moved("", flags).finding("warning trainer-change");
    CHECK(contains(told, "sample order"));
    CHECK_FALSE(contains(told, "--set"));
  }
}

TEST_CASE("the end of Transformers' own AdamW is a change of the Trainer") {
  CHECK(contains(causes(migrated_checkpoint("default-optimizer-4.28", "--to 5.17")), "optimizer"));
  CHECK_FALSE(
      contains(causes(migrated_checkpoint("default-optimizer-4.28", "--to 4.36")), "optimizer"));
}

TEST_CASE("the config.json beside a checkpoint tells which model's changes hold") {
  const Sandbox box;
  box.write("run/training_args.bin", checkpoint("whisper-seq2seq-4.57"));
  const auto for_model = [&](std::string_view name) {
    box.write("run/config.json", concat(R"({"architectures": [")", name, R"("]})"));
    return migrated(box, "run/training_args.bin --to 5.17");
  };
  CHECK(causes(for_model("LlamaForCausalLM")) == "token count");
  CHECK(causes(for_model("GPT2LMHeadModel")).empty());
  CHECK(causes(for_model("GPT2LMHeadModel"), "note") == "final evaluation");
  CHECK(contains(causes(for_model("MyModel"), "note"), "token count"));
}

TEST_CASE("a config that names no source gets a note from migrate, and nothing from check") {
  const std::string members = concat(kAccumulates, R"(, "evaluation_strategy": "no")");
  const Migrated run = moved(members, "--to 5.17");
  CHECK(causes(run).empty());
  CHECK(contains(run.finding("note trainer-change"), "`--from`"));
  expect_of_arguments({{"5.17", "gradient_accumulation_steps: 4", ""}});
}

TEST_CASE("diff takes a written compensation for the same run, and shows where it is missing") {
  const Sandbox box;
  box.write("run/training_args.bin", checkpoint("bert-4.36"));
  constexpr std::string_view kDiff = "diff run/training_args.bin run/training_args.json";
  REQUIRE(box.run("migrate run --to 5.17").exit_code == 0);
  CHECK(box.run(kDiff).exit_code == 0);
  REQUIRE(box.run("migrate run --to 5.17 --new-defaults --force").exit_code == 0);
  CHECK(contains(box.run(kDiff).out, "use_seedable_sampler"));
}

TEST_SUITE_END();

}  // namespace trainargs
