#include "fixtures.h"

namespace trainargs {

TEST_CASE("a different output is replaced only with --force, and keeps its mode") {
  const Sandbox box;
  box.write("run/training_args.bin", checkpoint("bert-4.36"));
  box.write("run/training_args.json", "{}");
  const Outcome refused =
      box.shell("chmod 640 run/training_args.json; trainargs migrate run --format json");
  CHECK(refused.exit_code == 1);
  CHECK(at(items(json(refused.out), "files")[0], "status") == Value("conflict"));
  CHECK(box.read("run/training_args.json") == "{}");
  CHECK(box.shell("trainargs migrate run --force -q; stat -c %a run/training_args.json").out ==
        "640\n");
  CHECK(at(json(box.read("run/training_args.json")), "learning_rate") == Value(2e-5));
}

TEST_CASE("an input is never an output") {
  const Sandbox box;
  const std::string config = R"({"evaluation_strategy": "epoch"})";
  box.write("training_args.json", config);
  box.write("training_args.bin", checkpoint("bert-4.36"));
  REQUIRE(box.shell("ln -s training_args.json link.json").exit_code == 0);
  for (const std::string_view arguments :
       {"training_args.json", "training_args.json -o link.json",
        "training_args.json -o training_args.bin", "training_args.bin training_args.json"}) {
    const Outcome run = box.run(concat("migrate --force ", arguments));
    CHECK(run.exit_code == 1);
    CHECK(contains(run.out, "`-o`"));
  }
  CHECK(box.run("migrate training_args.json -o new.json --report link.json").exit_code == 2);
  CHECK(box.read("training_args.json") == config);
  CHECK(box.read("training_args.bin") == checkpoint("bert-4.36"));
}

TEST_CASE("several configs of one folder get outputs of their own") {
  const Sandbox box;
  for (const std::string_view name : {"a.json", "a.yaml", "b.json"})
    box.write(name, R"({"fsdp_min_num_params": 1})");
  CHECK(box.run("migrate a.json a.yaml b.json").exit_code == 0);
  CHECK(box.shell("LC_ALL=C ls *training_args.json").out ==
        "a.json.training_args.json\na.yaml.training_args.json\nb.training_args.json\n");
}

TEST_CASE("a linked file of the Hub cache gets its JSON beside the link") {
  const Sandbox box;
  box.write("blobs/0a1b", checkpoint("bert-4.36"));
  CHECK(
      box.shell(
             "mkdir snapshot; ln -s ../blobs/0a1b snapshot/training_args.bin; trainargs migrate .")
          .exit_code == 0);
  CHECK(box.shell("find . -name '*args.json'").out == "./snapshot/training_args.json\n");
}

TEST_CASE("a write that fails leaves what was there") {
  const Sandbox box;
  box.write("run/training_args.bin", checkpoint("bert-4.36"));
  box.write("run/training_args.json", "{}");
  // A size limit cuts the write short, as a full disk does.
  const Outcome run =
      box.shell("(ulimit -f 1; trainargs migrate run --full --force; echo exit $?) | cat");
  CHECK(contains(run.out, "error[write-failed]"));
  CHECK(run.out.ends_with("exit 1\n"));
  CHECK(box.read("run/training_args.json") == "{}");
  CHECK(box.shell("ls -A run | wc -l").out == "2\n");
  CHECK(box.run("migrate run -o - >/dev/full").exit_code == 1);
}

TEST_CASE("a read-only folder gets an offer of --out-dir") {
  const Sandbox box;
  box.write("run/training_args.bin", checkpoint("bert-4.36"));
  // Root may write anywhere, unless it gives that right up.
  const Outcome run = box.shell(
      "chmod 555 run; [ $(id -u) = 0 ] && as='setpriv --bounding-set -dac_override'\n"
      "$as trainargs migrate run; code=$?; chmod 755 run; exit $code");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.out, "Permission denied"));
  CHECK(contains(run.out, "--out-dir"));
}

TEST_CASE("with -o - the JSON is alone on standard output") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  const Outcome run = box.run("migrate training_args.bin -o - --format json");
  CHECK(at(json(run.out), "output_dir") == Value("out"));
  CHECK(at(json(run.err), "report_version") == Value(1));
  CHECK(box.run("migrate - <training_args.bin").out == run.out);
  CHECK(box.run("migrate training_args.bin --dry-run").exit_code == 0);
  CHECK_FALSE(box.exists("training_args.json"));
}

TEST_CASE("--exit-on-write fails once, and says what to add") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  const Outcome first = box.run("migrate . --exit-on-write");
  CHECK(first.exit_code == 1);
  CHECK(contains(first.err, "git add training_args.json"));
  CHECK(box.run("migrate . --exit-on-write").exit_code == 0);
}

TEST_CASE("a sibling chooses among the releases that fit, and no other") {
  const Sandbox box;
  box.write("training_args.bin", checkpoint("bert-4.36"));
  const auto source = [&] {
    return at(items(json(box.run("migrate . --dry-run --format json").out), "files")[0], "source");
  };
  box.write("config.json", R"({"transformers_version": "4.20.1"})");
  CHECK(source() == json(R"({"candidates": ["4.36", "4.37"], "evidence": "fields"})"));
  box.write("README.md", "# Model\n\n- Transformers 4.36.2\n");
  CHECK(source() == json(R"({"candidates": ["4.36"], "evidence": "fields and README.md"})"));
  box.write("config.json", R"({"transformers_version": "4.37.0"})");
  CHECK(source() == json(R"({"candidates": ["4.37"], "evidence": "fields and config.json"})"));
}

}  // namespace trainargs
