// check --select and --error.
#include "../support/checking.h"
#include "fixtures.h"

namespace trainargs {
namespace {

constexpr std::string_view kOnlySecrets = "check --select secret-in-file --error secret-in-file";
/// It has a `yaml-exponent` and a `yaml-boolean`, which can be fixed, and a `wrong-type`.
constexpr std::string_view kFaulty =
    "output_dir: out\nlearning_rate: 7e-6\nsave_strategy: no\nseed: [1]\n";

/// "error wrong-type, warning yaml-exponent", sorted.
std::string findings(const Sandbox& box, std::string_view flags) {
  const Value report = json(box.run(concat("check --format json ", flags)).out);
  NameSet found;
  for (const Value& file : items(report, "files")) {
    for (const Value& finding : items(file, "diagnostics"))
      found.insert(concat(at(finding, "severity").text(), " ", at(finding, "rule").text()));
  }
  return join(found, ", ");
}

}  // namespace

TEST_CASE("a hook can fail on a leaked token alone") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a.yaml", kFaulty);
  box.write("clean/training_args.bin", checkpoint("bert-4.36"));
  CHECK(box.run("check").exit_code == 1);
  const Outcome clean = box.run(kOnlySecrets);
  CHECK(clean.exit_code == 0);
  CHECK(clean.out.empty());

  box.write("leaky/training_args.bin", checkpoint("token-4.36"));
  CHECK(box.run("check --select secret-in-file").exit_code == 0);
  const Outcome leaky = box.run(kOnlySecrets);
  CHECK(leaky.exit_code == 1);
  CHECK(leaky.out.starts_with("leaky/training_args.bin: error[secret-in-file]"));
  CHECK(contains(leaky.out, "1 error, 0 warnings"));
  CHECK(contains(box.run(concat(kOnlySecrets, " --format github")).out, "::error "));
}

TEST_CASE("--select narrows, --error raises and selects, and --ignore beats both") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a.yaml", kFaulty);
  CHECK(findings(box, "--select yaml-exponent") == "warning yaml-exponent");
  CHECK(findings(box, "--select yaml-exponent,wrong-type") ==
        "error wrong-type, warning yaml-exponent");
  CHECK(findings(box, "--select wrong-type --error yaml-exponent") ==
        "error wrong-type, error yaml-exponent");
  CHECK(findings(box, "--select wrong-type --error yaml-exponent --ignore yaml-exponent") ==
        "error wrong-type");
  CHECK(contains(findings(box, "--error yaml-exponent"), "yaml-boolean"));
  for (const char* flags : {"--select secret", "--error secret", "--select ,"})
    CHECK(box.run(concat("check ", flags)).exit_code == 2);
}

TEST_CASE("the command line's choice of rules lies over the project's") {
  const Sandbox box;
  box.write("a.yaml", kFaulty);
  box.write(".trainargs.yaml", "select: [wrong-type]\nerror: yaml-exponent\n");
  CHECK(findings(box, "") == "error wrong-type, error yaml-exponent");
  CHECK(findings(box, "--select yaml-exponent") == "error yaml-exponent");
  CHECK(findings(box, "--select wrong-type") == "error wrong-type");
  box.write(".trainargs.yaml", "ignore: [yaml-exponent, yaml-boolean]\nerror: [yaml-exponent]\n");
  CHECK(findings(box, "") == "error wrong-type");
  CHECK(findings(box, "--select yaml-exponent") == "error yaml-exponent");
  box.write(".trainargs.yaml", "\nselect: [wrong-typo]\n");
  CHECK(contains(box.run("check").err, ".trainargs.yaml:2: unknown rule `wrong-typo`"));
}

TEST_CASE("an ignore comment holds against --error") {
  const Sandbox box;
  box.write("a.yaml", "output_dir: out\nlearning_rate: 7e-6  # trainargs: ignore[yaml-exponent]\n");
  CHECK(box.run("check a.yaml --error yaml-exponent").exit_code == 0);
}

TEST_CASE("--fix changes only what is selected") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a.yaml", kFaulty);
  CHECK(box.run(concat(kOnlySecrets, " --fix --unsafe-fixes")).exit_code == 0);
  CHECK(box.read("a.yaml") == kFaulty);
  CHECK(box.run("check --fix --select yaml-exponent").exit_code == 1);
  CHECK(box.read("a.yaml") ==
        "output_dir: out\nlearning_rate: 7.0e-6\nsave_strategy: no\nseed: [1]\n");
}

TEST_CASE("a selection lets no file pass unseen") {
  const Sandbox box;
  box.write("cut/training_args.bin", checkpoint("token-4.36").substr(0, 900));
  CHECK(findings(box, "cut --select secret-in-file") == "error truncated-file");
  CHECK(findings(box, "gone.yaml --select secret-in-file") == "error unreadable-file");
  CHECK(findings(box, "cut --select secret-in-file --ignore truncated-file").empty());

  // Text that does not parse is still searched for secrets, but for nothing else.
  box.write("a.yaml", "output_dir: [out\n");
  CHECK(findings(box, "a.yaml --select wrong-type") == "error syntax-error");
  CHECK(box.run(concat(kOnlySecrets, " a.yaml")).exit_code == 0);
  box.write("a.yaml",
            concat("output_dir: [out\nhub_token: hf", "_QwErTyUiOpAsDfGhJkLzXcVbNmQwErTyUi\n"));
  CHECK(findings(box, "a.yaml --select secret-in-file --error secret-in-file") ==
        "error secret-in-file, warning syntax-error");
}

}  // namespace trainargs
