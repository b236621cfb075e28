// The rules that belong to no other test's subject. tools/run-doctest.sh sees that none is
// untested.
#include "../migrate/migrated.h"
#include "fixtures.h"

namespace trainargs {

TEST_CASE("a file that is not there is unreadable") {
  const Migrated run = migrated(Sandbox(), "absent.bin");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.finding("error unreadable-file"), "No such file"));
}

TEST_CASE("another program's config is not migrated") {
  const Migrated run = migrated_text(R"({"name": "site", "private": true})", "", "package.json");
  CHECK(run.exit_code == 1);
  CHECK(run.output.is_null());
  CHECK(run.finding("error not-training-arguments") != "");
}

TEST_CASE("a key that the assumed source ignored is named when it starts to act") {
  const std::string_view config = R"({"output_dir": "o", "evaluation_strategy": "no",
      "fsdp": "full_shard", "fsdp_config": {"state_dict_type": "SHARDED_STATE_DICT"}})";
  const Migrated run = migrated_text(config, "--to 5.17");
  CHECK(run["fsdp_config.state_dict_type"] == Value("SHARDED_STATE_DICT"));
  CHECK(contains(run.finding("warning now-takes-effect"), "state_dict_type"));
  CHECK(migrated_text(config, "--from 4.49 --to 5.17").finding("warning now-takes-effect") == "");
}

TEST_CASE(
    "a value that only the shell knows and that shapes the model is an error, unless it is given") {
  const std::string_view script =
      "python train.py --output_dir o --save_strategy epoch --learning_rate \"$RATE\"\n";
  const Migrated run = migrated_text(script, "", "train.sh");
  CHECK(run["learning_rate"] == Value("absent"));
  CHECK(contains(run.finding("error cannot-carry"), "--set learning_rate="));
  const Migrated given = migrated_text(script, "--set learning_rate=0.5", "train.sh");
  CHECK(given["learning_rate"] == Value(0.5));
  CHECK(given.finding("warning unknown-value") == "");
}

TEST_CASE("an object that is written as a mapping comes with the way to rebuild it") {
  const auto with = [](std::string_view edits) {
    return migrated_text(
        edited_checkpoint("whisper-seq2seq-4.57", edits,
                          "transformers.training_args_seq2seq.Seq2SeqTrainingArguments"),
        "", "training_args.bin");
  };
  const Migrated run = with(R"({"generation_config": {"num_beams": 3}})");
  CHECK(run["generation_config.num_beams"] == Value(3));
  CHECK(contains(run.finding("warning needs-object"), "GenerationConfig.from_dict"));
  CHECK(with(R"({"generation_config": "folder"})").finding("warning needs-object") == "");
}

TEST_CASE("a class whose defaults are unknown is named, and keeps what it may have changed") {
  const Migrated run =
      migrated_text(edited_checkpoint("bert-4.36", R"({"learning_rate": 5e-5})", "mine.Arguments"),
                    "", "training_args.bin");
  CHECK(run["learning_rate"] == Value(5e-5));
  CHECK(contains(run.finding("note unknown-class"), "Arguments"));
  CHECK(migrated_checkpoint("bert-4.36").finding("note unknown-class") == "");
}

TEST_CASE("a move of Transformers alone says that the subclass's fields stay") {
  const Migrated run = migrated_checkpoint("trl-sft-4.46", "--to 4.49");
  CHECK(run["max_seq_length"] == Value(2048));
  CHECK(contains(run.finding("note subclass-fields"), "trl"));
  CHECK(migrated_checkpoint("trl-sft-4.46").finding("note subclass-fields") == "");
}

TEST_CASE("a release beyond the catalog is taken for the newest, with a warning") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  const Outcome run = box.run("migrate training_args.bin -o - --to 9.0");
  const Outcome latest = box.run("migrate training_args.bin -o - --to latest");
  CHECK(json(run.out) == json(latest.out));
  CHECK(contains(run.err, "warning[unknown-release]"));
  CHECK_FALSE(contains(latest.err, "unknown-release"));
}

TEST_CASE("a different file at the output's path is a conflict, and stays") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  box.write("training_args.json", "{}");
  const Outcome run = box.run("migrate training_args.bin");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.out, "error[output-conflict]"));
  CHECK(box.read("training_args.json") == "{}");
}

}  // namespace trainargs
