#include "../support/checking.h"
#include "fixtures.h"

namespace trainargs {
namespace {

constexpr std::string_view kHostileName = "a\x1b[2J\n::error::<b>|%0A.json";
constexpr std::string_view kHostileConfig =
    R"x({"fsdp_config": {"k\u001b[31m\n<img src=x>|[l](u)": "v\u202e\u009b"},
         "optim": "\u001b]0;t\u0007\n::error::x"})x";

Outcome run_on_hostile_file(std::string_view arguments) {
  const Sandbox box;
  box.write(kHostileName, kHostileConfig);
  return box.run(concat(arguments, " a*.json"));
}

}  // namespace

TEST_CASE("control characters stay text in every format") {
  for (const std::string_view arguments :
       {"check", "check --format json", "check --format github", "check --format sarif", "show",
        "show --format json", "migrate --best-effort --dry-run -v",
        "migrate --best-effort --dry-run --format markdown",
        "migrate --best-effort --dry-run --format json"}) {
    CAPTURE(arguments);
    const Outcome run = run_on_hostile_file(arguments);
    CHECK(contains(run.out, "u001b"));
    for (const std::string_view control :
         {"\x1b", "\a", "\xE2\x80\xAE", "\xC2\x9B", "\n::error::"}) {
      CHECK_FALSE(contains(run.out + run.err, control));
    }
  }
}

TEST_CASE("markup stays text in Markdown") {
  const std::string report =
      run_on_hostile_file("migrate --best-effort --dry-run --format markdown").out;
  CHECK(contains(report, R"(&lt;img src=x&gt;\|\[l\](u))"));
  CHECK_FALSE(contains(report, "<"));
}

TEST_CASE("GitHub and SARIF output name the place") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a,b c.yaml", "bf16: true\nseed: 1\nsave_strategy: no\n");
  CHECK(box.run("check --format github")
            .out.starts_with("::error file=a%2Cb c.yaml,line=3,col=16,title=yaml-boolean::"));
  const Value log = json(box.run("check --format sarif").out);
  const Value& result = items(items(log, "runs")[0], "results").at(0);
  CHECK(at(result, "ruleId") == Value("yaml-boolean"));
  CHECK(
      at(items(result, "locations")[0], "physicalLocation") ==
      json(
          R"({"artifactLocation": {"uri": "a%2Cb%20c.yaml", "uriBaseId": "%SRCROOT%"}, "region": {"startLine": 3, "startColumn": 16}})"));
}

TEST_CASE("a finding has its place, an excerpt, carets and help") {
  const Sandbox box;
  box.write("fsdp.json", "{\n  \"auto_wrap_policy\": \"FULL_SHARD\"\n}\n");
  CHECK(box.run("check fsdp.json").out ==
        "fsdp.json:2:23: error[invalid-choice]: \"FULL_SHARD\" is not a wrap policy\n"
        "  2 |   \"auto_wrap_policy\": \"FULL_SHARD\"\n"
        "    |                       ^^^^^^^^^^^^\n"
        "  help: it is a sharding strategy, set with `--fsdp full_shard`; to wrap by layer class "
        "use \"TRANSFORMER_BASED_WRAP\"\n"
        "1 file checked: 1 error, 0 warnings\n");
}

TEST_CASE("a syntax error points at its cause, not at where the parser gave up") {
  const Sandbox box;
  for (const auto& [name, text, start] : std::initializer_list<std::array<std::string_view, 3>>{
           {"a.yaml", "seed: 1\nreport_to\n- mlflow\nbf16: true\n",
            "a.yaml:2:1: error[syntax-error]: invalid YAML: this key has a list"},
           {"b.yaml", "seed: 1\n\nTODO\nbf16: true\n",
            "b.yaml:3:1: error[syntax-error]: invalid YAML: this line is no"},
           {"c.yaml", "Some words\nbf16: true\n",
            "c.yaml:1:1: error[syntax-error]: invalid YAML: this line is loose"},
           {"d.json", "{\"a\": 1, fsdp: 2}",
            "d.json:1:10: error[syntax-error]: invalid JSON: a bare word"}}) {
    box.write(name, text);
    const std::string printed = box.run(concat("check ", name)).out;
    CHECK_MESSAGE(printed.starts_with(start), printed);
  }
}

TEST_CASE("a search reports a linked file's warnings once") {
  const Sandbox box;
  box.write("t.py", kParsesArguments);
  box.write("fsdp_config.json", R"({"fsdp_min_num_params": 1})");
  box.write("train.sh", "torchrun t.py --fsdp True --fsdp_config fsdp_config.json\n");
  CHECK(contains(box.run("check").out, " 1 warning;"));
  CHECK(contains(box.run("check train.sh").out, "fsdp_config.json:1:3: warning[fsdp-prefix]"));
}

TEST_CASE("colour is for terminals, unless NO_COLOR or --color says otherwise") {
  const Sandbox box;
  box.write("fsdp.json", R"({"xla": "false"})");
  const auto is_coloured = [&](std::string_view script) {
    return contains(box.shell(script).out, "\x1b[");
  };
  CHECK_FALSE(is_coloured("trainargs check"));
  CHECK(is_coloured("trainargs check --color always"));
  CHECK(is_coloured("NO_COLOR= script -qc 'trainargs check' /dev/null"));
  CHECK_FALSE(is_coloured("NO_COLOR=1 script -qc 'trainargs check' /dev/null"));
}

TEST_CASE("no command prints a secret") {
  const Sandbox box;
  const std::string secret = concat("s3cr3t", std::string(12, 'q'));
  box.write("a.yaml", concat("hub_token: ", secret, "\nrun_name: x-", secret,
                             "\nsave_strategy: no\nbf16: true\n"));
  box.write("b.json", concat(R"({"bf16": 3, "seed": 1, "hub_token": ")", secret,
                             R"(", "run_name": ")", secret, "\"}"));
  box.write("c.json", concat(R"({"hub_token": ")", secret, "\",}"));
  box.write("d.sh", concat("python t.py --eval_strategy never --hub_token ", secret, " --bf16\n"));
  for (const std::string_view arguments :
       {"check", "check c.json", "check --diff", "check --format sarif",
        "check --ignore secret-in-file", "show --all a.yaml", "diff --all a.yaml b.json",
        "migrate a.yaml -o - -v --keep hub_token",
        "migrate b.json d.sh --dry-run --best-effort --format json"}) {
    CAPTURE(arguments);
    const Outcome run = box.run(arguments);
    CHECK_FALSE((run.out + run.err).empty());
    CHECK_FALSE(contains(run.out + run.err, secret));
  }
  CHECK(box.run("migrate a.yaml -o - --set hub_token=abc").exit_code == 2);
}

TEST_CASE("--report writes a file in the format that its name suggests") {
  const Sandbox box;
  fill_store(box, 2);
  CHECK(box.run("migrate store --report report.json").out.ends_with("2 files: 2 written\n"));
  CHECK(items(json(box.read("report.json")), "files").size() == 2);
}

TEST_CASE("--diff prints a patch that gives what --fix gives") {
  const Sandbox box;
  const std::string text = concat("bf16: true\r\nsave_strategy: no\r\n",
                                  "# a\r\n# b\r\n# c\r\n# d\r\n# e\r\n# f\r\n# g\r\n# h\r\n",
                                  "no_cuda: false\r\nuse_cpu: false\r\nlearning_rate: 1e-5");
  box.write("a.yaml", text);
  box.write("b.yaml", text);
  CHECK(box.shell("trainargs check --diff a.yaml >fix.patch").exit_code == 1);
  CHECK(box.read("a.yaml") == text);
  CHECK(box.shell("trainargs check --fix b.yaml; git apply fix.patch").exit_code == 0);
  CHECK(box.read("a.yaml") != text);
  CHECK(box.read("a.yaml") == box.read("b.yaml"));
}

}  // namespace trainargs
