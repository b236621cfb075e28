// Arguments under a key, in a framework's command, in a sourced file and in a doc.
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kBadFlags = "--output_dir runs --logging_strategy step";
constexpr std::string_view kBadChoice = "error invalid-choice logging_strategy";

}  // namespace

TEST_CASE("arguments under a key are found by that key, or by their target") {
  expect_in_file(
      "a.yaml",
      {
          {"", "name: a\ntraining_args: {logging_strategy: step}\n", kBadChoice},
          {"", "runs:\n  - trainer:\n      args: {logging_strategy: step, warmup_epochs: 1}\n",
           kBadChoice},
          {"", "hf:\n  _target_: transformers.TrainingArguments\n  logging_strategy: step\n",
           kBadChoice},
          {"", "args:\n  _target_: lab.Arguments\n  logging_strategy: step\n", ""},
          {"", "training: {logging_strategy: step, seed: 1, max_steps: 2}\n",
           "warning invalid-choice logging_strategy"},
          {"5.17",
           "training: {logging_strategy: steps, warmup_ratio: 0.1, seed: 1, optimizer: sgd}\n", ""},
          {"", "args: {save_strategy: 'no', max_steps: '5'}\n", ""},
          {"", "args: {base_model: m, group_by_length: true, bf16: auto}\n", ""},
          {"", "args: {save_strategy: 'no', tf32: None}\n", "warning wrong-type tf32"},
          {"", "container:\n  args: {seed: any, image: a}\n", ""},
      });
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("a.json", R"({"lr": 1, "training_args": {"logging_strategy": "step"}})");
  CHECK(findings_in(box, ".") == kBadChoice);
  box.write("a.json", R"({"lr": 1, "training_args": {"evaluation_strategy": "epoch"}})");
  CHECK(json(box.run("migrate -q -o - a.json").out) == json(R"({"eval_strategy": "epoch"})"));
}

TEST_CASE("code may put a value in the place of a search space or a switch") {
  expect_in_file(
      "a.yaml",
      {
          {"", "args: {save_strategy: epoch, seed: {type: categorical, vals: [1, 2]}}\n",
           "warning wrong-type seed"},
          {"", "args: {save_strategy: epoch, deepspeed: true}\n", "warning wrong-type deepspeed"},
          {"", "args: {save_strategy: epoch, seed: one}\n", "error wrong-type seed"},
          {"", "args: {_target_: transformers.TrainingArguments, seed: [1, 2]}\n",
           "error wrong-type seed"},
      });
}

TEST_CASE("a framework's config that only shares some names gets no error, and no fix") {
  const Sandbox box;
  const std::string config =
      "seed: 1\nlogging_dir: logs\nmax_steps: 9\nactors: 2\ncritics: 1\nrollouts: 8\nenv: maze\n";
  box.write("a.yaml", config);
  CHECK(findings_in(box, "--to latest --fix") == "warning removed-key logging_dir");
  CHECK(box.read("a.yaml") == config);
  CHECK(findings_in(box, "--to latest a.yaml") == "error removed-key logging_dir");
  box.write("a.yaml", config + "save_strategy: epoch\n");
  CHECK(findings_in(box, "--to latest") == "warning removed-key logging_dir");
  box.write("a.yaml",
            "seed: 1\nmax_duration: 1ep\nloader: a\nmodel: b\nfsdp_config: {verbose: true, "
            "precision: pure}\n");
  CHECK(findings_in(box, "--to latest") == "");
  const std::string block = "fsdp_config: {sharding_strategy: FULL_SHARD, precision: pure}\n";
  box.write("a.yaml", "max_duration: 1ep\nloader: a\nmodel: b\n" + block);
  CHECK(findings_in(box, "--to latest") == "");
  box.write("a.yaml", block);
  CHECK(contains(findings_in(box, "--to latest"), "warning unknown-key fsdp_config.precision"));
}

TEST_CASE("a template's placeholder is no error, but a slip in capitals is") {
  const auto findings_of = [](const std::string& name, const std::string& text) {
    const Sandbox box;
    box.write(name, text);
    return findings_in(box, name);
  };
  const auto of_recipe = [&](std::string_view line) {
    return findings_of("a.yaml", concat("output_dir: o\nlogging_steps: 1\n", line, "\n"));
  };
  for (const std::string_view slot :
       {"__S__", "'@S@'", "\"%S%\"", "<S>", "seed_placeholder", "$S", "'{s}'", "MY_SEED"}) {
    CAPTURE(slot);
    CHECK(of_recipe(concat("seed: ", slot)) == "warning wrong-type seed");
  }
  CHECK(of_recipe("seed: Some") == "error wrong-type seed");
  CHECK(of_recipe("seed: NONE") == "error wrong-type seed");
  CHECK(of_recipe("save_strategy: __SAVE__") == "warning invalid-choice save_strategy");
  CHECK(of_recipe("save_strategy: EPOCH") == "error invalid-choice save_strategy");
  CHECK(findings_of("l.yaml", "distributed_type: MULTI_GPU\nnum_processes: AUTO\n") ==
        "warning wrong-type num_processes");
  const std::string command = "python fit.py --output_dir o --save_strategy no --seed ";
  CHECK(findings_of("a.sh", command + "__SEED__") == "warning invalid-flag seed");
  CHECK(findings_of("a.sh", command + "SEED") == "error invalid-flag seed");
}

TEST_CASE("what Hydra fills in or merges is not judged") {
  expect_in_file(
      "a.yaml",
      {
          {"",
           "defaults: [base]\nargs:\n  save_strategy: ${every}\n  seed: ???\n  learning_rate: "
           "1e-5\n",
           ""},
          {"", "defaults: [base]\nload_best_model_at_end: true\nsave_strategy: epoch\nseed: 1\n",
           ""},
      });
}

TEST_CASE("the file of a Hydra group is known without a list of defaults") {
  const std::string plain = "output_dir: o\nevaluation_strategy: epoch\nlearning_rate: 1e-5\n";
  CHECK(fixed("a.yaml", plain, "--to 5.3") ==
        "output_dir: o\neval_strategy: epoch\nlearning_rate: 1.0e-5\n");
  for (const std::string_view mark : {"_target_: transformers.TrainingArguments", "seed: ???"}) {
    const std::string text = concat(plain, mark, "\n");
    CHECK(findings_of("a.yaml", text, "--to 5.3") == "error removed-key evaluation_strategy");
    CHECK(fixed("a.yaml", text, "--to 5.3") == text);
  }
}

TEST_CASE("renaming a nested key is unsafe, since code or other files may set or name it") {
  const std::string_view block = "training_args:\n  evaluation_strategy: epoch\n";
  CHECK(fixed("a.yaml", block, "--to 5.3") == block);
  CHECK(fixed("a.yaml", block, "--to 5.3 --unsafe-fixes") ==
        "training_args:\n  eval_strategy: epoch\n");
  for (const std::string_view rest :
       {"tag: ${training_args.evaluation_strategy}\n", "defaults: [base]\n", "teacher: *a\n"}) {
    const std::string text = concat("training_args: &a\n  evaluation_strategy: epoch\n", rest);
    CHECK(fixed("a.yaml", text, "--to 5.3") == text);
  }
}

TEST_CASE("the training commands of frameworks are read") {
  for (const std::string_view command :
       {"trl dpo", "NPROC=2 swift rlhf", "srun ~/bin/llamafactory-cli train"})
    CHECK(findings_of("a.sh", concat(command, " ", kBadFlags, "\n")) == kBadChoice);
  for (const std::string_view command : {"swift infer", "echo trl sft", "llamafactory-cli export"})
    CHECK(findings_of("a.sh", concat(command, " ", kBadFlags, "\n")).empty());
}

TEST_CASE("a backslash at the very end of a script is no word") {
  CHECK(findings_of("a.sh", "python t.py --save_strategy no --seed 1 \\").empty());
}

TEST_CASE("the assignments of a sourced file are followed") {
  const Sandbox box;
  box.write("t.py", kParsesArguments);
  box.write("jobs/flags.sh",
            concat(". jobs/flags.sh\nA=(", kBadFlags, ")\nWANDB_API_KEY=made-up-word\n"));
  const auto findings_with = [&](std::string_view sourcing) {
    box.write("jobs/run.sh",
              concat(sourcing, "\npython t.py \"${A[@]}\" --run_name $WANDB_API_KEY\n"));
    return findings_in(box, "--hook jobs/run.sh");
  };
  CHECK(findings_with("[ -f flags.sh ] && source flags.sh").empty());
  CHECK(findings_with("source absent.sh").empty());
  CHECK(findings_with(". jobs/flags.sh") == kBadChoice);
  CHECK(findings_with("source \"$(dirname \"$0\")/flags.sh\"") == kBadChoice);
  CHECK(contains(box.run("check jobs/run.sh").out, "jobs/run.sh:2:13: error"));
  CHECK(!contains(box.run("show jobs/run.sh").out, "made-up-word"));
}

TEST_CASE("a flag that stands in a sourced file is not edited in the script") {
  const Sandbox box;
  box.write("t.py", kParsesArguments);
  constexpr std::string_view kScript = "source flags.sh\npython t.py $A\n";
  box.write("flags.sh", "A='--output_dir runs --evaluation_strategy epoch'\n");
  box.write("run.sh", kScript);
  CHECK(findings_in(box, "--fix --unsafe-fixes --to 5.3 .") ==
        "error removed-key evaluation_strategy");
  CHECK(box.read("run.sh") == kScript);
}

TEST_CASE("the shell blocks of a doc get warnings and no fixes") {
  const std::string page =
      concat("It's so:\r\n\r\n1. Run\r\n   ~~~console\r\n   $ python t.py \\\r\n   > ", kBadFlags,
             " --no_cuda True\r\n   ~~~\r\n```\ndon't --stop\n```\n```text\npython t.py ",
             kBadFlags, "\n```\n");
  CHECK(findings_of("README.md", page, "--to 5.3") ==
        "warning invalid-choice logging_strategy; warning removed-key no_cuda");
  CHECK(contains(report_of("README.md", page), "README.md:6:43:"));
  CHECK(fixed("README.md", page, "--to 5.3 --unsafe-fixes") == page);
  CHECK(findings_of("README.md", "").empty());
}

TEST_CASE("the Python blocks of a doc are one program") {
  constexpr std::string_view kPage =
      "```python\nfrom transformers import TrainingArguments\n```\nIt's then:\n"
      "```py\nif broken\n```\n```py\nargs = TrainingArguments('o', no_cuda=True)\n```\n";
  CHECK(findings_of("a.md", kPage, "--hook --to 5.3") == "warning removed-key no_cuda");
  CHECK(contains(report_of("a.md", kPage), "a.md:9:31:"));
  CHECK(fixed("a.md", kPage, "--to 5.3 --unsafe-fixes") == kPage);
}

TEST_CASE("a doc's placeholders are unknown values") {
  CHECK(findings_of("a.md",
                    "```sh\npython t.py --save_strategy <no or epoch> --seed YOUR_SEED \\\n"
                    "  --max_steps {steps} --learning_rate xxx --bf16 [--fp16] ... \\\n"
                    "  --fsdp full_shard --fsdp_config mine.json --load_best_model_at_end\n```\n")
            .empty());
}

TEST_CASE("the old FSDP flags of a script become the target's") {
  const auto script = [](std::string_view flags) {
    return concat("torchrun t.py --output_dir runs \\\n  ", flags,
                  " \\\n  --save_strategy epoch\n");
  };
  const std::string old = script(
      "--fsdp \"full_shard auto_wrap\" \\\n  --fsdp_transformer_layer_cls_to_wrap 'GPT2Block'");
  CHECK(fixed("a.sh", old, "--to 5.17") ==
        script("--fsdp \\\n  --fsdp_config '{\"transformer_layer_cls_to_wrap\": \"GPT2Block\", "
               "\"version\": 1}'"));
  CHECK(fixed("a.sh", old, "--to 5.3") ==
        script("--fsdp \"full_shard auto_wrap\" \\\n  --fsdp_config "
               "'{\"transformer_layer_cls_to_wrap\": \"GPT2Block\"}'"));
  CHECK(fixed("a.sh", old) == old);

  // The words alone still run, but as FSDP2.
  const std::string words = script("--fsdp 'full_shard offload'");
  CHECK(fixed("a.sh", words, "--to 5.17") == words);
  CHECK(
      fixed("a.sh", words, "--to 5.17 --unsafe-fixes") ==
      script(
          "--fsdp \\\n"
          R"(  --fsdp_config '{"version": 1, "cpu_offload": true, "auto_wrap_policy": "NO_WRAP"}')"));
  // This strategy also needs a variable in the environment.
  const std::string hybrid = script("--fsdp 'hybrid_shard auto_wrap' --fsdp_min_num_params 9");
  CHECK(fixed("a.sh", hybrid, "--to 5.17") == hybrid);
}

}  // namespace trainargs
