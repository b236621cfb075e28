// What a script written against 1.0.0 relies on, and what its users stored. A later version may add
// to any of it, so nothing here demands that a list be complete or that standard error be empty.
#include <algorithm>
#include <filesystem>

#include "../support/checking.h"
#include "fixtures.h"

namespace trainargs {
namespace {

std::string v1_file(std::string_view name) {
  return file_bytes(project_path(concat("testdata/v1/", name)));
}

/// testdata/v1/inputs, with a checkpoint in run/.
void fill_inputs(const Sandbox& box) {
  for (const std::string_view name : {"faulty.yaml", "old.yaml", "new.sh"})
    box.write(name, v1_file(concat("inputs/", name)));
  box.write("run/training_args.bin", checkpoint("bert-4.36"));
}

/// The first part of `then` that `now` lacks; empty if it has all. Lists may have grown.
std::string first_loss(const Value& then, const Value& now) {
  if (then.list() && now.list()) {
    for (const Value& old : *then.list()) {
      const auto covers = [&](const Value& item) { return first_loss(old, item).empty(); };
      if (std::ranges::any_of(*now.list(), covers)) continue;
      return now.list()->size() == 1 ? first_loss(old, now.list()->front()) : json_line(old);
    }
    return {};
  }
  if (!then.mapping() || !now.mapping()) return then == now ? "" : json_line(then);
  for (const Entry& old : *then.mapping()) {
    const Value* member = now.find(old.key);
    if (!member) return std::string(old.key);
    const bool is_prose = among({"message", "help", "text"}, old.key) && old.value.string();
    const bool is_program_version = old.key == "version" && then.find("rules");
    if ((is_prose || is_program_version) && !member->text().empty()) continue;
    if (const std::string loss = first_loss(old.value, *member); !loss.empty())
      return concat(old.key, ": ", loss);
  }
  return {};
}

/// The `logging_dir` that 1.0.0 wrote names a host, and is in no output now.
Value without_logging_dir(Value value) {
  const auto is_about_it = [](const Value& item) {
    return item.find("key") && item.find("key")->text() == "logging_dir";
  };
  if (List* items = value.list()) {
    std::erase_if(*items, is_about_it);
    for (Value& item : *items) item = without_logging_dir(item);
  } else if (Mapping* members = value.mapping()) {
    erase_member(*members, "logging_dir");
    for (Entry& member : *members) member.value = without_logging_dir(member.value);
  }
  return value;
}

struct Call {
  std::string_view arguments;
  int exit_code;
};

void check_calls(std::initializer_list<Call> calls) {
  for (const Call& call : calls) {
    const Sandbox box;
    vouch_for_recipes(box);
    fill_inputs(box);
    box.write("fsdp_config.json", R"({"activation_checkpointing": true})");
    box.write("taken.json", "{}");
    box.write("list", "old.yaml");
    const Outcome run = box.run(call.arguments);
    CHECK_MESSAGE(run.exit_code == call.exit_code, call.arguments, "\n", run.out, run.err);
  }
}

}  // namespace

TEST_SUITE("contract") {
  TEST_CASE("the comparison of reports allows additions, and nothing else") {
    const Value then = json(R"({"a": [{"rule": "x", "message": "m"}], "b": 1})");
    const auto loss = [&](std::string_view now) { return first_loss(then, json(now)); };
    CHECK(loss(R"({"a": [{"rule": "y"}, {"rule": "x", "message": "n"}], "b": 1, "c": 2})") == "");
    CHECK(loss(R"({"a": [{"rule": "x"}], "b": 1})") == "a: message");
    CHECK(loss(R"({"a": [{"rule": "x", "message": "m"}], "b": "1"})") == "b: 1");
    CHECK(loss(R"({"a": [], "b": 1})") != "");
  }

  TEST_CASE("the JSON and SARIF of 1.0.0 keep their fields") {
    const Sandbox box;
    fill_inputs(box);
    for (const auto& [report, arguments] :
         {std::pair{"migrate-snapshot.json", "migrate run --to 4.57 --dry-run --format json"},
          {"migrate-config.json", "migrate old.yaml --from 4.49 --to 5.17 --dry-run --format json"},
          {"check.json", "check faulty.yaml --to 5.17 --format json"},
          {"check.sarif", "check faulty.yaml --to 5.17 --format sarif"},
          {"diff.json", "diff old.yaml new.sh --to 5.17 --format json"},
          {"show.json", "show run --format json"}}) {
      const std::string command = arguments;
      CAPTURE(command);
      CHECK(first_loss(without_logging_dir(json(v1_file(concat("reports/", report)))),
                       json(box.run(command).out)) == "");
    }
    CHECK(contains(box.run("check faulty.yaml --to 5.17 --format github").out,
                   "::error file=faulty.yaml,line=2,col=1,title=removed-key::"));
    const Outcome piped = box.run("migrate run -o - --format json");
    CHECK(json(piped.out) ==
          without_logging_dir(json(v1_file("stored/bert-4.36/training_args.json"))));
    CHECK(at(json(piped.err), "summary.written") == Value(1));
  }

  TEST_CASE("migrate takes the flags of 1.0.0") {
    check_calls({
        {"migrate run --to v4.49.0 --keep seed --drop weight_decay --set seed=3 --full", 0},
        {"migrate old.yaml --from 4.49 --to latest --minimal --best-effort -o out.json -v", 0},
        {"migrate old.yaml --to 5.17 --set fsdp=full_shard --fsdp-config fsdp_config.json "
         "--fsdp-version 2 --output - --verbose",
         0},
        {"migrate run --out-dir out --report r.md --format markdown -j 2 --color never", 0},
        {"migrate --files-from list --dry-run --jobs 1 --exclude 'x*' --color always --quiet", 0},
        {"migrate --files-from - -0 --format text --color auto -q <list", 0},
        {"migrate --files-from list --null", 0},
        {"migrate -o - -- --output_dir out --bf16 True", 0},
        {"migrate run -o taken.json", 1},
        {"migrate run -o taken.json --force", 0},
        {"migrate run --exit-on-write", 1},
        {"migrate run && trainargs migrate run --exit-on-write", 0},
        {"migrate run --to 5.17 --set past_index=2", 1},
        {"migrate absent.bin", 1},
    });
  }

  TEST_CASE("check takes the flags of 1.0.0") {
    check_calls({
        {"check old.yaml --to 4.36 --strict --format text --color never -v", 0},
        {"check old.yaml --to 4.49 --verbose --jobs 1", 0},
        {"check old.yaml --to 4.49 --strict -q", 1},
        {"check old.yaml --to 4.49 --strict --ignore deprecated-key --quiet", 0},
        {"check --hook faulty.yaml", 1},
        {"check", 1},
        {"check --exclude faulty.yaml --exclude 'fsdp*' -j 2", 0},
        {"check --files-from list -0", 0},
        {"check --files-from - --null <list", 0},
        {"check old.yaml --to 4.49 --fix", 1},
        {"check old.yaml --to 4.49 --fix; trainargs check old.yaml --to 4.49 --fix --strict", 0},
        {"check old.yaml --to 4.49 --diff | grep -x '+eval_strategy: epoch'", 0},
        {"check faulty.yaml --fix --unsafe-fixes; grep 'type: cosine$' faulty.yaml", 0},
        {"check --to 5.17 -- --output_dir out --evaluation_strategy epoch", 1},
    });
  }

  TEST_CASE("the other commands take the flags of 1.0.0") {
    check_calls({
        {"diff old.yaml new.sh --to 5.17 --format text -j 1 --color never -v", 1},
        {"diff run run/training_args.bin old.yaml --all --jobs 2 --exclude 'x*' --verbose", 1},
        {"diff new.sh --files-from list -0 -q", 1},
        {"diff new.sh --files-from - --null --quiet <list", 1},
        {"migrate run -o a.json && trainargs diff run/training_args.bin a.json", 0},
        {"show run --all --format text --color never -v", 0},
        {"show old.yaml --from 4.49 --to 5.17 --quiet", 0},
        {"explain warmup_ratio -q --color never", 0},
        {"explain activation_checkpointing --verbose", 0},
        {"schema --to 4.49 -q --color never", 0},
        {"schema training-args && trainargs schema fsdp-config", 0},
        {"schema accelerate && trainargs schema axolotl", 0},
        {"--version | grep -E '^trainargs [0-9]+\\.[0-9]+'", 0},
        {"--help && trainargs migrate -h && trainargs check --help && trainargs diff --version", 0},
        {"no-such-command", 2},
        {"check --no-such-flag", 2},
        {"migrate run --to nonsense", 2},
        {"check --ignore no-such-rule", 2},
    });
  }

  TEST_CASE("every rule of 1.0.0 can be explained and ignored") {
    const Sandbox box;
    fill_inputs(box);
    const std::string names = v1_file("rules.txt");
    std::string ignoring = "check old.yaml --to 4.49 --strict";
    for (const std::string_view rule : split(names)) {
      CHECK_MESSAGE(box.run(concat("explain ", rule)).exit_code == 0, rule);
      ignoring += concat(" --ignore ", rule);
    }
    CHECK(box.run(ignoring).exit_code == 0);
  }

  TEST_CASE("the hooks of 1.0.0 keep their ids") {
    const std::string hooks = file_bytes(project_path(".pre-commit-hooks.yaml"));
    for (const std::string_view id : {"check", "migrate", "check-system", "migrate-system"})
      CHECK_MESSAGE(contains(hooks, concat("- id: trainargs-", id, "\n")), id);
  }

  TEST_CASE("a training_args.json that 1.0.0 wrote opens whole") {
    int opened = 0;
    for (const auto& run :
         std::filesystem::directory_iterator(project_path("testdata/v1/stored"))) {
      const std::string name = run.path().filename();
      const std::string_view release = last_part(name, '-');
      const std::string stored = v1_file(concat("stored/", name, "/training_args.json"));
      CAPTURE(name);
      const Sandbox box;
      box.write("training_args.json", stored);
      const Value settings = without_logging_dir(json(stored));
      CHECK(without_logging_dir(json(box.run("show training_args.json --format json").out)) ==
            settings);
      CHECK(box.run("check training_args.json").exit_code == 0);
      CHECK(box.run(concat("check training_args.json --to ", release)).exit_code == 0);
      CHECK(box.run(concat("migrate training_args.json -o - --from ", release, " --to ", release))
                .out == json_document(settings));

      box.write("training_args.bin", checkpoint(name));
      CHECK(box.run("diff training_args.bin training_args.json").exit_code == 0);
      CHECK(box.run("migrate . --force").exit_code == 0);
      CHECK(json(box.read("training_args.json")) == settings);
      ++opened;
    }
    CHECK(opened == 7);
  }

  TEST_CASE("a JSON and an origin file that 1.1.0 wrote are still the run of their pickle") {
    int opened = 0;
    for (const auto& run :
         std::filesystem::directory_iterator(project_path("testdata/v1/with-origin"))) {
      const std::string name = run.path().filename();
      CAPTURE(name);
      const Sandbox box;
      for (const char* file : {"training_args.json", "training_args.origin.json"})
        box.write(concat("stored/", file), v1_file(concat("with-origin/", name, "/", file)));
      box.write("pickle/training_args.bin", checkpoint(name));
      CHECK(box.run("check stored").exit_code == 0);
      CHECK(box.run("diff pickle stored").out.starts_with("no differences"));
      const auto row_of = [&](std::string_view folder) {
        Value row =
            json(box.run(concat("list --format json ", folder)).out).find("runs")->list()->at(0);
        erase_path(row, "path");
        return row;
      };
      CHECK(row_of("stored") == row_of("pickle"));
      ++opened;
    }
    CHECK(opened == 4);
  }

  TEST_CASE("the settings and ignore comments of a 1.0.0 project all still act") {
    // Each edit takes one of them away. The rule that is left out is newer than the project.
    for (const std::string_view edit :
         {"", "/^target/s/4.49/5.17/", "/^extra-fields/d", "/^ignore/d", "/^exclude/d",
          "s/# trainargs: ignore.yaml.*//", "/^# trainargs: ignore$/d", "/ignore.deprecated/d"}) {
      const Sandbox box;
      const Outcome run = box.shell(concat("cp -r '", project_path("testdata/v1/project"),
                                           "/.' .; sed -i -e '", edit,
                                           "' .trainargs.yaml recipe.yaml train.sh\n"
                                           "trainargs check --strict --ignore conflicting-wrap"));
      CHECK_MESSAGE(run.exit_code == (edit.empty() ? 0 : 1), edit, "\n", run.out, run.err);
    }
  }
}

}  // namespace trainargs
