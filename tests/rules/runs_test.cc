// An error needs a run that is shown to fail: each link from the launch to the class counts.
#include <filesystem>

#include "../support/project.h"

namespace trainargs {
namespace {

const std::string kLoadsRecipe =
    "import yaml, dataclasses\nfrom transformers import TrainingArguments\n"
    "given = yaml.safe_load(open('run.yaml'))\n";

}  // namespace

TEST_CASE("a recipe gets an error only if something shows that a Trainer gets it") {
  const std::string recipe = kRecipeStart + "lr_scheduler_type: sawtooth\n";
  const std::string error = "error invalid-choice lr_scheduler_type";
  const std::string warning = "warning invalid-choice lr_scheduler_type";
  const std::string unpacks = kLoadsRecipe + "TrainingArguments(**given)\n";
  CHECK(findings_of_project({{"run.yaml", recipe}}) == warning);
  CHECK(findings_of_project({{"run.yaml", recipe}, {"loop.py", "import torch\n"}}) == warning);
  CHECK(findings_of_project({{"other.yaml", recipe}, {"fit.py", unpacks}}) == warning);
  CHECK(findings_of_project({{"run.yaml", recipe}, {"fit.py", unpacks}}) == error);
  CHECK(findings_of_project({{"run.yaml", recipe}, {".trainargs.yaml", ""}}) == error);
  CHECK(findings_of_project({{"training_args.yaml", recipe}}) == error);
  CHECK(findings_of("run.yaml", recipe) == error);
  CHECK(findings_of("run.yaml", recipe, "--hook") == warning);
  CHECK(findings_of_project({{"run.yaml", recipe},
                             {"fit.py", unpacks},
                             {"fill.sh", "sed -i s/sawtooth/$1/ run.yaml\n"}}) == warning);
}

TEST_CASE("what becomes of a name that the class lacks depends on the parser") {
  const std::string recipe = kRecipeStart + "evaluation_strategy: steps\n";
  const std::string report = report_of_project(
      {{"run.yaml", recipe},
       {"fit.py", kLoadsRecipe +
                      "known = [f.name for f in dataclasses.fields(TrainingArguments)]\n"
                      "TrainingArguments(**{k: given[k] for k in given if k in known})\n"}},
      "--to 4.57");
  CHECK(contains(report, "error[removed-key]"));
  CHECK(contains(report, "lost"));

  const std::string launch = kLaunchesTrain + " --overwrite_output_dir\n";
  CHECK(findings_of_project({{"run.sh", launch}, {"train.py", kParsesArguments}}, "--to latest") ==
        "error removed-key overwrite_output_dir");
  CHECK(findings_of_project(
            {{"run.sh", launch},
             {"train.py",
              "import transformers as t\np = t.HfArgumentParser(t.TrainingArguments)\n"
              "args, more = p.parse_args_into_dataclasses(return_remaining_strings=True)\n"}},
            "--to latest") == "warning removed-key overwrite_output_dir");
}

TEST_CASE("a recipe is read as its script's parser reads it") {
  const std::string parses = "import trl\ntrl.TrlParser([trl.DPOConfig]).parse_args_and_config()\n";
  const std::string recipe = kRecipeStart + "learning_rate: 5e-7\n";
  CHECK(findings_of_project({{"run.yaml", recipe}}) == "warning yaml-exponent learning_rate");
  CHECK(findings_of_project({{"run.yaml", recipe},
                             {"dpo.py", parses},
                             {"go.sh", "python dpo.py --config run.yaml\n"}})
            .empty());
  CHECK(findings_of_project(
            {{"run.yaml", kRecipeStart + "max_seq_length: 64\n"},
             {"sft.py",
              "import sys, transformers, trl\n"
              "transformers.HfArgumentParser([trl.SFTConfig]).parse_yaml_file(sys.argv[1])\n"}},
            "--to latest") == "error removed-key max_seq_length");
}

TEST_CASE("an FSDP key that the project reads itself is not ignored") {
  ProjectFiles project{
      {"requirements.txt", "transformers==4.55.0\n"},
      {"run.yaml", kRecipeStart + "fsdp_config:\n  reshard_after_forward: true\n"}};
  CHECK(!findings_of_project(project).empty());
  project["shard.py"] =
      "import transformers\ndef how(a: transformers.TrainingArguments):\n"
      "    return a.fsdp_config['reshard_after_forward']\n";
  CHECK(findings_of_project(project).empty());
}

TEST_CASE("a command is judged by the script that it really starts") {
  const std::string stray = kLaunchesTrain + " --colour red\n";
  const std::string error = "error unknown-key colour";
  CHECK(findings_of_project(
            {{"run.sh", "# no cd here\n" + stray}, {"train.py", kParsesArguments}}) == error);
  CHECK(findings_of_project({{"run.sh", "cd src\n" + stray}, {"src/train.py", kParsesArguments}}) ==
        error);
  CHECK(findings_of_project({{"run.sh", "cd $THERE\n" + stray}, {"train.py", kParsesArguments}})
            .empty());
  CHECK(findings_of_project(
            {{"run.sh", "python train.py --bf16 --fp16\n"}, {"train.py", kParsesArguments}}) ==
        "error conflicting-precision bf16");
  CHECK(findings_of_project({{"run.sh", "python train.py --bf16 --fp16\n"}, {"train.py", "pass\n"}})
            .empty());

  const std::string sibling =
      "import dataclasses, transformers\n@dataclasses.dataclass\nclass Loop:\n"
      "    warmup_ratio: float = "
      "0\ntransformers.HfArgumentParser(Loop).parse_args_into_dataclasses()\n";
  const std::string flags = " --output_dir out --save_strategy no --warmup_ratio 0.3\n";
  ProjectFiles project{{"a/train.py", kParsesArguments}, {"a/loop.py", sibling}};
  project["run.sh"] = "python $HERE/a/train.py" + flags;
  CHECK(findings_of_project(project, "--to latest") == "error removed-key warmup_ratio");
  project["run.sh"] = "python $HERE/a/loop.py" + flags;
  CHECK(findings_of_project(project, "--to latest").empty());
  project.erase("a/loop.py");
  project["run.sh"] = "python gone.py" + flags;
  CHECK(findings_of_project(project, "--to latest") == "warning removed-key warmup_ratio");
}

TEST_CASE("a fault in a file that many scripts share is told once") {
  const std::string launch = kLaunchesTrain + " --deepspeed zero.json\n";
  const ProjectFiles project{
      {"train.py", kParsesArguments},
      {"a.sh", launch},
      {"b.sh", launch},
      {"zero.json", R"({"train_batch_size": "auto", "zero_optimization": {"stage": 7}})"}};
  for (const char* options : {"", "a.sh b.sh"}) {
    const std::string report = report_of_project(project, options);
    CHECK(contains(report, "zero.json:1:61: error"));
    CHECK(contains(report, "1 error, 0 warnings"));
  }
}

TEST_CASE("findings about a pin stand at the pin, or name it") {
  const ProjectFiles loose{{"requirements.txt", "transformers>=4.9\n"},
                           {"train.py", kParsesArguments},
                           {"run.sh", kLaunchesTrain + " --bf16 --tf32 true --torch_compile\n"}};
  CHECK(findings_of_project(loose) == "warning stale-pin transformers");
  CHECK(contains(report_of_project(loose), "`torch_compile` in run.sh:1 needs 4.26"));

  CHECK(findings_of_project({{"requirements.txt", "transformers==7.1.0\n"},
                             {"fit.py", calling("from_the_future=1")}}) ==
        "warning unknown-key from_the_future; warning unknown-release transformers");
  CHECK(contains(report_of_project({{"requirements.txt", "transformers==4.52.1\ntrl==0.17.0\n"},
                                    {"fit.py", "import trl\ntrl.SFTTrainer(m, packing=True)\n"}}),
                 "requirements.txt:2 pins TRL 0.17.0"));
  CHECK(findings_of_project({{"pyproject.toml", "[project\ndependencies = ['transformers']\n"},
                             {"fit.py", calling("seed=1")}},
                            "--select wrong-type") == "warning unread-file");
}

TEST_CASE("what an allowed release runs is no error") {
  const std::string old_call = calling("evaluation_strategy='no'");
  CHECK(findings_of_project({{"fit.py", old_call},
                             {"pyproject.toml",
                              "[project]\ndependencies = ['transformers==5.2.0']\n[tool.uv]\n"
                              "override-dependencies = ['transformers==4.38.1']\n"}}) ==
        "warning removed-key evaluation_strategy");
  CHECK(!contains(
      findings_of_project({{"requirements.txt", "transformers>=4.39\n"},
                           {"training_args.yaml",
                            kRecipeStart + "warmup_steps: 0.2\nevaluation_strategy: steps\n"}}),
      "error"));
}

TEST_CASE("code is judged wherever it stands") {
  CHECK(findings_of_project({{"fit.py", calling("optim='none at all'") + "def broken(:\n"}}) ==
        "error invalid-choice optim; warning syntax-error");
  CHECK(findings_of_project({{"fit.py",
                              "import transformers\nclass Own(transformers.Trainer):\n    pass\n"
                              "def fit(m, t, **more):\n    Own(model=m, tokenizer=t, **more)\n"}},
                            "--to latest") == "error removed-key tokenizer");
  CHECK(findings_of_project(
            {{"fit.py", "def go(a):\n    return a.no_cuda\n" + kParsesArguments + "go(args)\n"}},
            "--to latest") == "error removed-key no_cuda");
  CHECK(contains(findings_of_project(
                     {{"fit.ipynb",
                       notebook_of({"%%writefile run.yaml\n" + kRecipeStart + "no_cuda: true\n"})}},
                     "--to latest"),
                 "removed-key no_cuda"));
}

TEST_CASE("the projects that must stay silent") {
  std::size_t count = 0;
  for (const auto& project : std::filesystem::directory_iterator(project_path("testdata/silent"))) {
    const Sandbox box;
    std::filesystem::copy(project.path(), box.path(""), std::filesystem::copy_options::recursive);
    box.write(".git/HEAD", "");
    const Outcome outcome = box.run("check --strict --fix --unsafe-fixes");
    CHECK_MESSAGE((outcome.exit_code == 0 && outcome.out.empty()), project.path().string(), "\n",
                  outcome.out);
    ++count;
  }
  CHECK(count >= 12);
}

}  // namespace trainargs
