// A fix is made only if the file, read again, shows that it is safe.
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kRecipe = "output_dir: runs\nmax_steps: 9\nfp16: true\n";
constexpr std::string_view kFlags = "--output_dir runs --save_strategy steps";

void expect_untouched(std::string_view name, const std::string& text, std::string_view options) {
  INFO(text);
  CHECK(fixed(name, text, options) == text);
  const std::string report = report_of(name, text, concat("--fix ", options));
  CHECK(contains(report, "]: "));  // there is something that a careless fix would go for
  CHECK(!contains(report, "fixed"));
  CHECK(!contains(report_of(name, text, options), "--fix corrects"));
}

}  // namespace

TEST_CASE("with no pin and no target, a rename is offered and not made") {
  const std::string old = concat(kRecipe, "evaluation_strategy: steps\n");
  expect_untouched("a.yaml", old, "");
  CHECK(contains(report_of("a.yaml", old), "needs a target such as `--to latest`"));
  CHECK(fixed("a.yaml", old, "--to latest") == concat(kRecipe, "eval_strategy: steps\n"));
}

TEST_CASE("an old name that is not set goes, where its successor would take it for a value") {
  for (const std::string_view unset : {"null", "0"}) {
    CHECK(fixed("a.yaml", concat(kRecipe, "per_gpu_eval_batch_size: ", unset, "\n"), "--to 5.3") ==
          kRecipe);
  }
  CHECK(fixed("a.yaml", concat(kRecipe, "per_gpu_eval_batch_size: null\n")) == kRecipe);
  CHECK(fixed("a.yaml", concat(kRecipe, "no_cuda: false\nuse_cpu: true\n"), "--to 5.3") ==
        concat(kRecipe, "use_cpu: true\n"));
}

TEST_CASE("a prefix is stripped only where no allowed release then reads the key otherwise") {
  const std::string before =
      concat(kRecipe, "fsdp: full_shard\nfsdp_config: {fsdp_sync_module_states: 'false'}\n");
  const std::string after =
      concat(kRecipe, "fsdp: full_shard\nfsdp_config: {sync_module_states: 'false'}\n");
  expect_untouched("a.yaml", before, "");
  expect_untouched("a.yaml", before, "--to 4.49");
  CHECK(fixed("a.yaml", before, "--to 4.57") == after);
  CHECK(fixed("a.yaml", before, "--unsafe-fixes") == after);
  // The bare key crashes this Trainer.
  expect_untouched("fsdp_config.json", R"({"fsdp_backward_prefetch": "backward_pre"})",
                   "--to 4.28 --unsafe-fixes -v");
}

TEST_CASE("an error elsewhere in the file does not make a fix safe") {
  const std::string text = concat(
      kRecipe, "seed: many\nfsdp: full_shard\nfsdp_config: {fsdp_sync_module_states: 'false'}\n");
  expect_untouched("a.yaml", text, "");
  // Up to 4.51 this runs, since the prefixed key is ignored.
  expect_untouched("a.yaml",
                   concat(kRecipe, "gradient_checkpointing: true\nfsdp: full_shard\n",
                          "fsdp_config: {fsdp_activation_checkpointing: true}\n"),
                   "");
}

TEST_CASE("a key that is written twice is renamed in both places, or in neither") {
  CHECK(fixed("a.json", R"({"no_cuda": true, "seed": 3, "max_steps": 2, "no_cuda": false})",
              "--to 5.3") == R"({"use_cpu": true, "seed": 3, "max_steps": 2, "use_cpu": false})");
  CHECK(fixed("a.sh",
              concat("A=(", kFlags, " --no_cuda True)\npython t.py \"${A[@]}\" --no_cuda False\n"),
              "--to 5.3") ==
        concat("A=(", kFlags, " --use_cpu True)\npython t.py \"${A[@]}\" --use_cpu False\n"));
  expect_untouched("a.yaml",
                   concat("common: &c {no_cuda: true}\n<<: *c\n", kRecipe, "no_cuda: false\n"),
                   "--to 5.3");
}

TEST_CASE("a removed key does not uncover the value that it shadowed") {
  CHECK(fixed("a.yaml", concat("past_index: 2\n", kRecipe, "past_index: -1\n"), "--to 5.3") ==
        kRecipe);
}

TEST_CASE("flags that several commands share are fixed only if that suits them all") {
  const auto script = [](std::string_view flag, std::string_view second_use) {
    return concat("A=(", kFlags, " --", flag, " 0.25)\npython t.py \"${A[@]}\"\n", second_use,
                  "\n");
  };
  constexpr std::string_view kAlike = "python t.py --seed 2 \"${A[@]}\"";
  CHECK(fixed("a.sh", script("warmup_ratio", kAlike), "--to 5.17") ==
        script("warmup_steps", kAlike));
  for (const std::string_view use :
       {"python t.py --warmup_steps 70 \"${A[@]}\"", "python other.py \"${A[@]}\"",
        "./notify \"${A[@]}\"", "tag=$(join \"${A[@]}\")", "cat <<END\n${A[*]}\nEND",
        "for word in \"${A[@]}\"; do :; done", "FLAGS=\"${A[@]}\" ./worker",
        "./worker <<< \"${A[@]}\""}) {
    expect_untouched("a.sh", script("warmup_ratio", use), "--to 5.17");
  }
}

TEST_CASE("the values around a YAML fix read as they did") {
  for (const std::string_view lines :
       {"save_strategy: &off no\npacking: *off\n",
        "warmup_ratio: 0.2\nrun_name: w${warmup_ratio}\n", "save_strategy: !!bool no\n",
        "seed: &s 4.0\nscale: *s\n", "run_name: |\n  long\npast_index: -1\n  # why\n",
        "logging_strategy: &w no\nmodel: {cache: [*w]}\n"}) {
    expect_untouched("a.yaml", concat(kRecipe, lines), "--to 5.17 --unsafe-fixes");
  }
}

TEST_CASE("a removed flag leaves redirections and comments where they are") {
  const auto without = [](std::string_view before, std::string_view after) {
    CHECK(fixed("a.sh", std::string(before), "--to 5.17") == after);
  };
  without(concat("python t.py ", kFlags, " --past_index 2>err -1 --seed 1\n"),
          concat("python t.py ", kFlags, " 2>err --seed 1\n"));
  without(concat("python t.py ", kFlags, " \\\n  --past_index=-1 # why\n"),
          concat("python t.py ", kFlags, " # why\n"));
  expect_untouched("a.sh", concat("python t.py ", kFlags, " --jit_mode_eval \"$@\"\n"),
                   "--to 5.17 --unsafe-fixes");
}

TEST_CASE("each command of a long script is fixed") {
  std::string before;
  std::string after;
  for (int seed = 0; seed < 200; ++seed) {
    const std::string command = concat("python t.py ", kFlags, " --seed ", std::to_string(seed));
    before += command + " --no_cuda True\n";
    after += command + " --use_cpu True\n";
  }
  CHECK(fixed("a.sh", before, "--to 5.17") == after);
}

TEST_CASE("a name is not corrected to one that the release lacks") {
  CHECK(findings_of("a.yaml", concat(kRecipe, "model: m\nep_size: 2\n")).empty());
  expect_untouched("a.yaml", concat(kRecipe, "past_indx: 2\n"), "--to 5.17 --unsafe-fixes");
}

}  // namespace trainargs
