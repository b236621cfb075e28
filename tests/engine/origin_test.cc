// With its origin file, a training_args.json says what the pickle said.
#include "../cli/fixtures.h"
#include "../migrate/migrated.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

void fill_with_every_checkpoint(const Sandbox& box) {
  for (const std::string& name : checkpoint_names())
    box.write(concat("store/", name, "/training_args.bin"), checkpoint(name));
  box.write("store/attached/training_args.bin",
            edited_checkpoint("bert-4.36", R"({"head_rate": 0.5})"));
  box.write("store/private/training_args.bin",
            edited_checkpoint("bert-4.36", R"({"learning_rates": [1], "flavour": "mint"})",
                              "lab.Arguments"));
}

std::string differences(const Sandbox& box, std::string_view options = "") {
  return box
      .shell(
          concat("trainargs diff --format json ", options, " store | sed 's/args.bin/args.json/'"))
      .out;
}

}  // namespace

TEST_CASE("a converted store reads the same without its pickles") {
  const Sandbox box;
  fill_with_every_checkpoint(box);
  REQUIRE(box.run("migrate store").exit_code == 0);
  const std::string_view shown = "for run in store/*; do trainargs show $run; done";
  const std::string_view carried =
      "for run in store/*; do trainargs migrate -q -o - --to 5.3 $(ls $run/*args.* | head -1) | tr "
      "-d , | sort; "
      "done";
  const std::string with_pickles = differences(box) + box.shell(shown).out + box.shell(carried).out;
  CHECK(contains(with_pickles, "head_rate"));
  CHECK(!contains(findings_in(box, "store"), "json-differs"));
  REQUIRE(box.shell("rm store/*/*.bin").exit_code == 0);
  CHECK(differences(box) + box.shell(shown).out + box.shell(carried).out == with_pickles);
  CHECK(!contains(findings_in(box, "store"), "error"));
  CHECK(box.run("check --diff --unsafe-fixes store").out.empty());

  REQUIRE(box.shell("rm store/*/*.origin.json").exit_code == 0);
  CHECK(!with_pickles.starts_with(differences(box)));
}

TEST_CASE("the origin file names the class, the releases, the devices and what was attached") {
  const Sandbox box;
  box.write("training_args.bin", edited_checkpoint("bert-4.36", R"({"fold": "b", "rate": 2})"));
  REQUIRE(box.run("migrate training_args.bin --to 4.49").exit_code == 0);
  CHECK(json(box.read("training_args.origin.json")) == json(R"({
      "origin_version": 1, "class": "transformers.training_args.TrainingArguments",
      "snapshot": true, "source": {"transformers": ["4.36", "4.37"]},
      "target": {"transformers": ["4.49"]}, "devices": 1, "attached": {"fold": "b", "rate": 2}})"));
}

TEST_CASE("a pickled Namespace is not judged as Trainer arguments once it is JSON") {
  const Sandbox box;
  box.write("training_args.bin",
            "cargparse\nNamespace\n)\x81(Vno_cuda\nI01\nVseed\nVrandom\nVlearning_rat\nI1\ndb.");
  REQUIRE(box.run("migrate training_args.bin").exit_code == 0);
  const std::string written = box.read("training_args.json");
  CHECK(findings_in(box, "--to latest --fix --unsafe-fixes training_args.json").empty());
  CHECK(box.read("training_args.json") == written);
}

TEST_CASE("an origin file is written beside the outputs that migrate names itself") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  for (const std::string_view options : {"--dry-run", "-o training_args.json", "--no-origin"}) {
    REQUIRE(box.run(concat("migrate training_args.bin ", options)).exit_code == 0);
    CHECK(!box.exists("training_args.origin.json"));
  }
  const Outcome added = box.run("migrate training_args.bin --exit-on-write");
  CHECK(added.exit_code == 0);
  CHECK(contains(added.out, "unchanged"));
  CHECK(box.exists("training_args.origin.json"));
  // It would describe the file that is replaced.
  CHECK(box.run("migrate training_args.bin --to 5.3 --force --no-origin").exit_code == 0);
  CHECK(!box.exists("training_args.origin.json"));
}

TEST_CASE("an origin file that cannot be used is named, and not overwritten unasked") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  REQUIRE(box.run("migrate training_args.bin").exit_code == 0);
  for (const std::string_view text :
       {"{", "[]", R"({"origin_version": 2})", R"({"origin_version": 1, "class": 3})",
        R"({"origin_version": 1, "target": {"transformers": ["soon"]}})"}) {
    box.write("training_args.origin.json", text);
    CHECK(contains(findings_in(box, "training_args.json"), "warning invalid-origin"));
    CHECK(box.run("migrate training_args.bin").exit_code == 1);
    CHECK(box.read("training_args.origin.json") == text);
  }
  CHECK(box.run("migrate training_args.bin --force").exit_code == 0);
  CHECK(findings_in(box, "*.json").empty());
}

TEST_CASE("a JSON that was edited for another release is no longer held to its origin's") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  REQUIRE(box.run("migrate training_args.bin").exit_code == 0);
  CHECK(contains(box.run("check --fix --to 4.57 training_args.json").out, "fixed 1"));
  CHECK(!contains(findings_in(box, "training_args.json"), "error"));
}

TEST_CASE("diff --from gives a written config the defaults of its release") {
  const Sandbox box;
  box.write("old.yaml", "output_dir: runs\n");
  box.write("new.yaml", "output_dir: runs\noptim: adamw_hf\n");
  CHECK(box.run("diff old.yaml new.yaml --to 4.49").exit_code == 1);
  CHECK(box.run("diff old.yaml new.yaml --to 4.49 --from 4.28").exit_code == 0);
}

}  // namespace trainargs
