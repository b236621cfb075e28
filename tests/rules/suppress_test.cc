// The ways to silence a finding.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("inline comments") {
  expect_in_file("training_args.yaml",
                 {
                     {"", "seed: x  # trainargs: ignore\n", ""},
                     {"", "seed: x  # trainargs: ignore[out-of-range, wrong-type]\n", ""},
                     {"", "# trainargs: ignore[wrong-type]\nseed: x\nmax_steps: x\n",
                      "error wrong-type max_steps"},
                     {"", "seed: x  # trainargs: ignore[out-of-range]\n", "error wrong-type seed"},
                     {"", "bf16: true  # trainargs: ignore\nseed: x\n", "error wrong-type seed"},
                 });
}

TEST_CASE("a comment above a command covers its continuation lines") {
  constexpr std::string_view kCommand = "python train.py \\\n  --save_strategy no \\\n  --seed x\n";
  CHECK(findings_of("run.sh", kCommand) == "error invalid-flag seed");
  CHECK(findings_of("run.sh", concat("# trainargs: ignore[invalid-flag]\n", kCommand)).empty());
}

TEST_CASE("an ignored finding is not fixed") {
  constexpr std::string_view kText = "save_strategy: no  # trainargs: ignore\n";
  CHECK(fixed("training_args.yaml", kText) == kText);
}

TEST_CASE("the project file") {
  const Sandbox box;
  box.write("training_args.yaml",
            "evaluation_strategy: epoch\nlearning_rte: 1\nlearning_rate2: 1\n");
  box.write(".trainargs.yaml", "target: '4.51'\nextra-fields: [learning_rte, learning_rate2]\n");
  CHECK(findings_in(box, ".") == "error removed-key evaluation_strategy");
  CHECK(findings_in(box, "--to 4.49 .") == "warning deprecated-key evaluation_strategy");
  CHECK(findings_in(box, "--ignore removed-key .").empty());
  CHECK(box.run("check --to 4.49 --strict .").exit_code == 1);
}

TEST_CASE("the project file is the one above where a folder really is") {
  const Sandbox box;
  box.write("project/.trainargs.yaml", "ignore: [yaml-boolean]\n");
  box.write("project/recipes/a/training_args.yaml", "save_strategy: no\n");
  box.write("outside/training_args.yaml", "save_strategy: no\n");
  REQUIRE(box.shell("ln -s project/recipes in && ln -s ../outside project/out").exit_code == 0);
  CHECK(findings_in(box, "in/a/training_args.yaml").empty());
  CHECK(findings_in(box, "outside/../project/recipes/./a/training_args.yaml").empty());
  for (const std::string_view outside : {"project/out", "project/../outside"}) {
    CHECK(findings_in(box, concat(outside, "/training_args.yaml")) ==
          "error yaml-boolean save_strategy");
  }
}

TEST_CASE("a secret in a variable may be ignored where the variable is used") {
  constexpr std::string_view kScript =
      "K=madeUp4Test77\npython t.py --save_strategy no --hub_token $K";
  CHECK(findings_of("a.sh", std::string(kScript)).starts_with("warning secret-in-file"));
  CHECK(findings_of("a.sh", concat(kScript, "  # trainargs: ignore[secret-in-file]\n")).empty());
}

}  // namespace trainargs
