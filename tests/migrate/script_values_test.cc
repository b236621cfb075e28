// Values whose type or content a script or a YAML file does not state.
#include "migrated.h"

namespace trainargs {
namespace {

Migrated launched(std::string_view before, std::string_view flags, std::string_view options = "") {
  return migrated_text(
      concat(before, "\npython fit.py --output_dir o --save_strategy no ", flags, "\n"), options,
      "go.sh");
}

TEST_SUITE("script values") {
  TEST_CASE("a flag of unknown type keeps its text") {
    const Migrated run = launched("", "--sha 73e9001 --edition 2.50 --folds 1 02 3 --merge False");
    CHECK(run["sha"] == "73e9001");
    CHECK(run["edition"] == "2.50");
    CHECK(run["folds"] == json(R"(["1", "02", "3"])"));
    CHECK(run["merge"] == false);
    CHECK(contains(run.finding("warning unknown-value"), "--set edition=2.5"));
    CHECK(launched("", "--edition 2.50", "--set edition=2.5")["edition"] == 2.5);
  }

  TEST_CASE("a flag of a known class has that class's type") {
    const Migrated run =
        launched("", "--packing True --max_length 96 --dataset_text_field 7 --lora_r 4");
    CHECK(run["max_length"] == 96);
    CHECK(run["dataset_text_field"] == "7");
    CHECK(run["lora_r"] == 4);
  }

  TEST_CASE("a script and its JSON do not differ, but two spellings of a version do") {
    const Sandbox box;
    constexpr std::string_view kStart = "python f.py --output_dir o --save_strategy no --rank 8 ";
    box.write("a.sh", concat(kStart, "--edition 2.10\n"));
    box.write("b.sh", concat(kStart, "--edition 2.1\n"));
    REQUIRE(box.run("migrate a.sh").exit_code == 0);
    CHECK(box.run("diff a.sh training_args.json").exit_code == 0);
    CHECK(box.run("diff a.sh b.sh").exit_code == 1);
    CHECK(contains(box.run("show a.sh").out, "2.10"));
  }

  TEST_CASE("the default of an expansion is used and reported") {
    for (const auto& [before, word] : {std::pair{"", "${RATE:-3e-4}"},
                                       {"", "\"${1-3e-4}\""},
                                       {"R=${RATE:-\"3e-4\"}", "$R"},
                                       {"R=", "${R:-3e-4}"},
                                       {": ${R:=3e-4}", "$R"},
                                       {"", "3e-${POWER:-4}"}}) {
      const Migrated run = launched(before, concat("--learning_rate ", word));
      const std::string given = word;
      CHECK_MESSAGE(run["learning_rate"] == 3e-4, given);
      CHECK(contains(run.finding("warning unknown-value"), "the default of"));
    }
    CHECK(launched("R=1e-3", "--learning_rate=${R:-3e-4}")["learning_rate"] == 1e-3);
    CHECK(launched("", "--seed=${S:-5}")["seed"] == 5);
  }

  TEST_CASE("a secret is not taken from a default") {
    const Migrated run = launched("", "--hub_token ${T:-k3y-0f-m1ne}");
    CHECK(run["hub_token"] == "absent");
  }

  TEST_CASE("an unknown value is an error only if it shapes the model") {
    for (const std::string_view word : {"$2", "${A:-$B}", "${A:-}", "${A:+4}", "$(cat n)"}) {
      const Migrated run = launched("", concat("--max_steps ", word));
      CHECK_MESSAGE(contains(run.finding("error cannot-carry"), "--set max_steps="), word);
    }
    CHECK(launched("", "--max_steps $2", "--drop max_steps").exit_code == 0);
    const Migrated run = launched("", "--run_name $2 --notes $3");
    CHECK(run.exit_code == 0);
    CHECK(contains(run.finding("warning unknown-value"), "run_name"));
  }

  TEST_CASE("an unquoted exponent in YAML is a number wherever its reader makes it one") {
    const auto recipe = [](std::string_view more) {
      return migrated_text(concat("output_dir: o\nlr_scheduler_type: polynomial\n"
                                  "lr_scheduler_kwargs: {lr_end: 2e-7, tag: '1e3'}\n",
                                  more),
                           "", "training_args.yaml");
    };
    CHECK(recipe("")["lr_scheduler_kwargs"] == json(R"({"lr_end": 2e-7, "tag": "1e3"})"));
    CHECK(recipe("sha: 12e3\n")["sha"] == "12e3");
    CHECK(recipe("finetuning_type: lora\nloraplus_lr_embedding: 4e-6\n")["loraplus_lr_embedding"] ==
          4e-6);
    CHECK(recipe("num_generations: 2\nbeta: 4e-2\n")["beta"] == 4e-2);
  }
}

}  // namespace
}  // namespace trainargs
