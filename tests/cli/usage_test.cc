#include "cli/options.h"
#include "fixtures.h"
#include "report/explain.h"

namespace trainargs {

TEST_CASE("wrong usage is exit code 2, with the cause") {
  const Sandbox box;
  fill_store(box, 2);
  for (const auto& [arguments, cause] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"", "give a command"},
           {"migarte x", "did you mean `migrate`"},
           {"migrate", "needs a file"},
           {"migrate store --frobnicate", "frobnicate"},
           {"migrate store -o --dry-run", "needs a value"},
           {"migrate store -o x.json", "several"},
           {"migrate store --to 2.11", "no release"},
           {"migrate store --to 4.99", "no release"},
           {"migrate store --format sarif", "text|json|markdown"},
           {"migrate store --fsdp-version 3", "1|2"},
           {"migrate store --set seed", "FIELD=VALUE"},
           {"migrate store -j many", "threads"},
           {"check --ignore yaml-bolean", "did you mean `yaml-boolean`"},
           {"explain learning_rte", "did you mean `learning_rate`"},
           {"diff a.json", "two or more"},
           {"schema helm", "training-args"}}) {
    const Outcome run = box.run(arguments);
    CHECK(run.exit_code == 2);
    CHECK_MESSAGE(contains(run.err, cause), run.err);
  }
  CHECK(box.shell("find . -name '*.json'").out.empty());
}

TEST_CASE("arguments that trip cxxopts' defaults are read as meant") {
  const Sandbox box;
  box.write("a,b.json", R"({"xla": true})");
  CHECK(box.run("check --color never a,b.json").exit_code == 0);
  const Outcome huge = box.run("check -v --exclude=$(printf %0100000d 0) a,b.json");
  CHECK(huge.out.starts_with("1 file checked"));
}

TEST_CASE("a release has many spellings, and a newer one is treated as the latest") {
  const Sandbox box;
  const std::string schema = box.run("schema --to 4.49").out;
  for (const std::string_view name : {"v4.49", "4.49.0", "4.49.0.dev0"})
    CHECK(box.run(concat("schema --to ", name)).out == schema);
  const Outcome newer = box.run("schema --to 9.0");
  CHECK(newer.out == box.run("schema").out);
  CHECK(contains(newer.err, "newer than the catalog"));
}

TEST_CASE("every command has help") {
  const Sandbox box;
  for (const std::string_view command : {"migrate", "check", "show", "diff", "explain", "schema"}) {
    const Outcome help = box.run(concat(command, " --help"));
    CHECK(help.exit_code == 0);
    CHECK(contains(help.out, concat("trainargs ", command, " [OPTIONS]")));
  }
}

TEST_CASE("every option is in the help, and is known in each of its spellings") {
  const Sandbox box;
  for (const CommandHelp& command : kCommands) {
    const std::string help = box.run(concat(command.name, " -qh")).out;
    for (const Option& option : command.options) {
      const std::string flag = concat("--", last_part(option.names, ','));
      CAPTURE(flag);
      CHECK(contains(help, concat(flag, " ")));
      std::vector<std::string> spellings{flag, concat(flag, "=1")};
      if (option.names[1] == ',') spellings.push_back(concat("-q", option.names.substr(0, 1)));
      for (const std::string& spelling : spellings) {
        const Outcome run = box.run(concat(command.name, " ", spelling, " 1"));
        CHECK_MESSAGE(!contains(run.err, "error: Option "), run.err);
      }
    }
  }
  CHECK(contains(box.run("check --dry-run").err, "error: Option "));
}

TEST_CASE("--set keeps the text of a field that takes text") {
  const Sandbox box;
  box.write("a.json", R"({"output_dir": "o", "bf16": true, "save_steps": 5, "seed": 1})");
  for (const auto& [given, wanted] :
       std::initializer_list<std::pair<std::string_view, std::string_view>>{
           {"run_name=1.10", R"("1.10")"},
           {"run_name=true", R"("true")"},
           {"run_name=[a", R"("[a")"},
           {"run_name=null", "null"},
           {"hub_revision=1e5", R"("1e5")"},
           {"resume_from_checkpoint=0.10", R"("0.10")"},
           {"learning_rate=0.10", "0.1"}}) {
    const Outcome run = box.run(concat("migrate a.json --to 4.57 -o - --set '", given, "'"));
    const std::string_view key = given.substr(0, given.find('='));
    CHECK_MESSAGE(contains(run.out, concat("\"", key, "\": ", wanted)), run.out, run.err);
  }
}

TEST_CASE("--unsafe-fixes alone says that it does nothing") {
  const Sandbox box;
  const Outcome alone = box.run("check --unsafe-fixes");
  CHECK(alone.exit_code == 0);
  CHECK(contains(alone.err, "does nothing without --fix"));
  CHECK_FALSE(contains(box.run("check --unsafe-fixes --diff").err, "does nothing"));
}

TEST_CASE("explain knows every rule, field and FSDP key") {
  for (const std::string_view name : explainable_names()) CHECK(explain(name).starts_with(name));
  CHECK(contains(explain("evaluation_strategy"), "renamed to eval_strategy"));
  CHECK(contains(explain("optim"), "\"adamw_hf\" (4.16 to 4.31)"));
  CHECK(contains(explain("fsdp_forward_prefetch"), "forword_prefect (4.27)"));
}

}  // namespace trainargs
