// What a search reads, what it says that it could not read, and what it leaves alone.
#include "../support/checking.h"
#include "fs/disk.h"
#include "project/git_ignore.h"

namespace trainargs {
namespace {

const std::string kOldRecipe =
    "output_dir: out\nper_device_train_batch_size: 8\nevaluation_strategy: epoch\n";
const std::string kOldCall =
    "from transformers import TrainingArguments\n"
    "TrainingArguments('out', evaluation_strategy='epoch')\n";

std::string made_up_token() { return concat("hf_", "Qw3rTy8uIoPa5sDfGh2jKlZx7cVbNm4qWe"); }

}  // namespace

TEST_CASE("each document of a YAML stream is checked and fixed") {
  const std::string stream = concat(kOldRecipe, "---\nkind: Pod\n---\n", kOldRecipe, "---\n");
  CHECK(findings_of("runs.yaml", stream, "--to 4.57") ==
        "error removed-key evaluation_strategy; error removed-key evaluation_strategy");
  CHECK(!contains(fixed("runs.yaml", stream, "--to 4.57"), "evaluation_strategy"));
  CHECK(findings_of("runs.yaml", concat(kOldRecipe, "---\nhub_token: ", made_up_token()),
                    "--to 4.40") == "warning secret-in-file hub_token");
  CHECK(findings_of("pods.yaml", "kind: Pod\nseed: x\n---\nkind: Service\n").empty());
  CHECK(findings_of("training_args.yaml", stream) == "error syntax-error");
}

TEST_CASE("the state of a long run is read without its history") {
  const Sandbox box;
  std::string state = R"({"global_step": 9, "log_history": [)";
  for (int step = 0; step < 70'000; ++step) state += R"({"loss": 1.5, "step": [1]},)";
  box.write("run/checkpoint-9/trainer_state.json",
            state + R"({}], "best_model_checkpoint": "run/checkpoint-4"})");
  const Outcome outcome = box.run("check");
  CHECK(contains(outcome.out, "checkpoint-4"));
  CHECK(!contains(outcome.out, "unread-file"));
  box.write("run/checkpoint-9/trainer_state.json", state);
  CHECK(findings_in(box, ".") == "warning unread-file");
}

TEST_CASE("a search names each file that may be ours and that it could not read") {
  const auto padded = [](const std::string& text, std::size_t mebibytes) {
    return text + "#" + std::string(mebibytes << 20U, 'x') + "\n";
  };
  for (const auto& file : {std::pair<std::string, std::string>{"fit.py", padded(kOldCall, 4)},
                           {"fit.sh", padded("python a.py --per_device_train_batch_size 2\n", 1)},
                           {"fit.yaml", padded(kOldRecipe, 1)}}) {
    const std::string& name = file.first;
    CAPTURE(name);
    const Sandbox box;
    box.write(name, file.second);
    CHECK(findings_in(box, ".") == "warning unread-file");
    CHECK(findings_in(box, ". --select secret-in-file") == "warning unread-file");
    CHECK(findings_in(box, ". --ignore unread-file").empty());
    CHECK(findings_in(box, name) == "error limit-exceeded");
  }
  const Sandbox box;
  box.write("data.py", padded("rows = []\n", 4));
  box.write("data.yaml", padded("rows: []\n", 1));
  CHECK(findings_in(box, ".").empty());
}

TEST_CASE("a search names an archive unless it holds no checkpoint") {
  const Sandbox box;
  box.write("model/training_args.bin", "x");
  box.write("data/rows.csv", "a,b\n");
  REQUIRE(box.shell("mkdir store && tar czf store/data.tar.gz data && tar cf store/data.tar data")
              .exit_code == 0);
  CHECK(findings_in(box, "store").empty());
  REQUIRE(box.shell("tar czf store/model.tar.gz model && tar cf store/a.tar model").exit_code == 0);
  CHECK(findings_in(box, "store --select secret-in-file") ==
        "warning unread-file; warning unread-file");
  for (const char* command : {"migrate store", "list store"}) {
    CAPTURE(command);
    const Outcome outcome = box.run(command);
    CHECK(contains(outcome.out + outcome.err, "store/model.tar.gz: warning[unread-file]"));
  }
}

TEST_CASE("a Hub cache's marks of missing files are no checkpoints") {
  const Sandbox box;
  box.write("models--a--b/.no_exist/0123/training_args.bin", "");
  box.write("models--a--b/snapshots/4567/training_args.bin",
            file_bytes(project_path("testdata/checkpoints/bert-4.36/training_args.bin")));
  for (const char* command : {"check", "list", "migrate --dry-run ."}) {
    const Outcome outcome = box.run(command);
    CHECK(outcome.exit_code == 0);
    CHECK(!contains(outcome.out + outcome.err, ".no_exist"));
  }
}

TEST_CASE("records of past runs and ignored files are searched for secrets, and no more") {
  const Sandbox box;
  const std::vector<std::string> records{"wandb/run-1-a/files/code/fit.py",
                                         "out/.hydra/fit.py",
                                         ".ipynb_checkpoints/fit.py",
                                         "unsloth_compiled_cache/fit.py",
                                         "out/checkpoint-5/fit.py",
                                         "final/fit.py",
                                         "scratch/fit.py"};
  for (const std::string& name : records) box.write(name, kOldCall);
  box.write("final/trainer_state.json", "{}");
  box.write("fit.py", kOldCall);
  box.write("scratch/tracked.py", kOldCall);
  box.write("scratch/run.yaml", concat(kOldRecipe, "hub_token: ", made_up_token(), "\n"));
  box.write(".gitignore", "scratch/\n");
  REQUIRE(box.shell("git init -q && git add -f scratch/tracked.py").exit_code == 0);

  const Outcome outcome = box.run("check --to latest --fix");
  CHECK(contains(outcome.out, "scratch/run.yaml:4:12: warning[secret-in-file]"));
  CHECK(contains(outcome.out, "0 errors, 1 warning; 2 fixed"));
  CHECK(contains(outcome.err, "8 that past runs left or Git ignores only for secrets"));
  for (const std::string& name : records) CHECK_MESSAGE(box.read(name) == kOldCall, name);
  CHECK(box.read("scratch/tracked.py") != kOldCall);

  // What the user names is meant.
  CHECK(box.run("check --to latest --fix scratch/fit.py out/.hydra/fit.py").exit_code == 1);
  CHECK(box.read("scratch/fit.py") != kOldCall);
  CHECK(box.read("out/.hydra/fit.py") != kOldCall);
}

TEST_CASE("what we take for ignored is what Git ignores") {
  const Sandbox box;
  box.write(".gitignore",
            "# all logs\r\n*.log\n!keep.log\n/top.txt\nbuild/\ndocs/**/draft*\n**/tmp/x\ndeep/**\n"
            "!deep/a.txt\nfile?.[ch]\n\\#hash\ntrail  \n");
  box.write("sub/.gitignore", "!*.log\nlocal/one.txt\n");
  std::string paths;
  for (const char* folder : {"", "sub/", "sub/local/", "build/", "docs/", "docs/a/b/", "a/tmp/",
                             "deep/", "deep/er/", "sub/build/"}) {
    for (const char* name : {"a.log", "keep.log", "top.txt", "draft1", "x", "a.txt", "file1.c",
                             "one.txt", "#hash", "trail", "excluded"}) {
      box.write(concat(folder, name), "");
      paths += concat(folder, name, "\n");
    }
  }
  box.write("../paths", paths);
  for (const char* version : {"3", "4"}) {
    const Outcome by_git = box.shell(concat(
        "git init -q && echo excluded >.git/info/exclude && git add -f build/x docs/a/b/draft1 && "
        "git add -fN deep/x && git update-index --index-version ",
        version, " && git check-ignore --stdin <../paths"));
    Disk disk;
    GitIgnore git(disk);
    std::string by_us;
    for (const std::string_view path : split(paths, "\n")) {
      if (git.ignores(disk.real_path(box.path(path)))) by_us += concat(path, "\n");
    }
    CHECK(by_us == by_git.out);
    CHECK(split(by_us, "\n").size() > 50);
  }
}

}  // namespace trainargs
