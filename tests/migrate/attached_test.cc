// What a snapshot holds beyond the stock fields: attached attributes, a class of its own, a host.
#include "migrated.h"

namespace trainargs {
namespace {

constexpr std::string_view kAttached =
    R"({"corpus": "wiki", "heads": ["q", "v"], "_fold": 3, "mix": {"web": 0.5, "api_key": "k3y-0f-m1ne"}})";

/// The checkpoint with one more attribute, given as pickle opcodes.
std::string with_attribute(std::string_view name, std::string_view opcodes) {
  const std::string whole = edited_checkpoint("bert-4.36", "{}");
  return concat(whole.substr(0, whole.size() - 3), "V", name, "\n", opcodes, "db.");
}

Value lost_in(const Migrated& run) {
  const Value* lost = run.report.find("lost");
  return lost ? *lost : List();
}

TEST_SUITE("attached") {
  TEST_CASE("attached attributes go to the origin file, and come back from it") {
    const Sandbox box;
    box.write("training_args.bin", edited_checkpoint("bert-4.36", kAttached));
    REQUIRE(box.run("migrate training_args.bin").exit_code == 0);
    CHECK(json(box.read("training_args.json")) == migrated_checkpoint("bert-4.36").output);
    const Value kept =
        json(R"({"corpus": "wiki", "heads": ["q", "v"], "_fold": 3, "mix": {"web": 0.5}})");
    CHECK(*json(box.read("training_args.origin.json")).find("attached") == kept);
    const Migrated again = migrated(box, "training_args.json --to latest");
    CHECK(again.action("corpus") == "attached");
    CHECK(json(again.report.find("attached_json")->text()) == kept);
    CHECK(lost_in(again) == List());
  }

  TEST_CASE("a list keeps its other items when one is a secret") {
    const Migrated run =
        migrated_edit("bert-4.36", R"({"sinks": [1, {"api_key": "k3y-0f-m1ne"}]})");
    CHECK(json(run.report.find("attached_json")->text()) == json(R"({"sinks": [1, {}]})"));
    CHECK(lost_in(run) == List());
  }

  TEST_CASE("the report names what could not be kept, and why") {
    const auto lost = [](std::string_view name, std::string_view opcodes, std::string_view flags) {
      return json_line(
          lost_in(migrated_text(with_attribute(name, opcodes), flags, "training_args.bin")));
    };
    CHECK(contains(lost("hook", "clab\nscore\n", ""), "JSON cannot express lab.score"));
    CHECK(contains(lost("tags", "cbuiltins\nset\n((I1\nltR", ""), "not its type"));
    CHECK(lost("eval_on_start", "I01\n", "") == "[]");
    CHECK(contains(lost("eval_on_start", "I01\n", "--to 4.46"), "no place"));
  }

  TEST_CASE("on the newest release, what was set after the fields is no newer field") {
    const Migrated run = migrated_edit("qwen-fsdp2-5.17", R"({"corpus": "wiki"})");
    CHECK(run["corpus"] == "absent");
    CHECK(run.action("corpus") == "attached");
  }

  TEST_CASE("an origin file of 1.1.0 has its attached numbers among those left out") {
    const Sandbox box;
    box.write("training_args.json", R"({"output_dir": "o", "report_to": []})");
    box.write("training_args.origin.json", R"({"origin_version": 1, "snapshot": true,
        "class": "transformers.training_args.TrainingArguments", "devices": 1,
        "source": {"transformers": ["4.46"]}, "target": {"transformers": ["4.46"]},
        "left_out": {"rate": 2}})");
    const Migrated run = migrated(box, "training_args.json");
    CHECK(run.output == json(R"({"output_dir": "o", "report_to": []})"));
    CHECK(json(run.report.find("attached_json")->text()) == json(R"({"rate": 2})"));
  }

  TEST_CASE("no default of an unknown class is assumed") {
    const std::string pickle = edited_checkpoint("bert-4.36", R"({"rank": 4})", "lab.Arguments");
    const Value stock = migrated_checkpoint("bert-4.36", "--full").output;
    const Migrated run = migrated_text(pickle, "", "training_args.bin");
    for (const Entry& entry : *stock.mapping()) {
      if (!among({"local_rank", "logging_dir"}, entry.key))
        CHECK_MESSAGE(run[entry.key] == entry.value, std::string(entry.key));
    }
    const Migrated moved = migrated_text(pickle, "--to latest", "training_args.bin");
    CHECK(moved["max_steps"] == -1);
    CHECK(moved["train_sampling_strategy"] == "random");
    CHECK(moved["rank"] == 4);
  }

  TEST_CASE("the host in the automatic logging_dir reaches no output") {
    const Sandbox box;
    box.write("a/training_args.bin", edited_checkpoint("bert-4.36", R"({
        "logging_dir": "o/runs/Mar09_10-11-12_gpu-node7.lab", "seed": 1,
        "copies": {"boards": ["o/runs/Mar09_10-11-12_gpu-node7.lab/eval"]}})"));
    box.write("b/training_args.bin", edited_checkpoint("bert-4.36", R"({"logging_dir": "mine"})"));
    for (const std::string_view command :
         {"migrate a -v --format json --dry-run", "migrate a -o - -v --full --keep logging_dir",
          "migrate a --to latest -v -o -", "show a", "show a --all", "diff a b --all", "diff a b",
          "list . --columns logging_dir,copies", "migrate . && cat a/*.json"}) {
      const Outcome outcome = box.run(command);
      CHECK_MESSAGE(!outcome.out.empty(), command, outcome.err);
      CHECK_MESSAGE(!contains(outcome.out + outcome.err, "node7"), command);
    }
    CHECK(migrated(box, "a").action("logging_dir") == "runtime");
    CHECK(migrated(box, "b")["logging_dir"] == "mine");
  }
}

}  // namespace
}  // namespace trainargs
