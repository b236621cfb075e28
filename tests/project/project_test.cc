// The project's own classes and parsers.
#include "../cli/fixtures.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kClasses = R"(from dataclasses import dataclass, field
import transformers
@dataclass
class Data:
    corpus_path: str = "data"
    shuffle: bool = True
@dataclass
class Mine(transformers.TrainingArguments):
    jit_mode_eval: bool = field(default=False)
    eval_strategy: str = "steps"
)";

constexpr std::string_view kScript = R"(from transformers import HfArgumentParser
from pkg import Data, Mine
def main():
    parser = HfArgumentParser((Data, Mine))
    data, args = parser.parse_args_into_dataclasses()
)";

void write_package(const Sandbox& box) {
  box.write(".git/HEAD", "");
  box.write("src/pkg/__init__.py", "from .classes import *\n");
  box.write("src/pkg/classes.py", kClasses);
}

std::string findings_of_flags(std::string_view script, std::string_view flags,
                              std::string_view before = "") {
  const Sandbox box;
  write_package(box);
  box.write("fit.py", script);
  box.write("jobs/run.sh",
            concat(before, "python fit.py --output_dir o --save_strategy steps ", flags, "\n"));
  return findings_in(box, "--to latest jobs/run.sh");
}

}  // namespace

TEST_SUITE_BEGIN("python");

TEST_CASE("a subclass is followed through the project's imports") {
  const Sandbox box;
  write_package(box);
  box.write("tools/a.py",
            "from pkg import Mine\nMine(jit_mode_eval=True, load_best_model_at_end=True, "
            "no_cuda=True)\n");
  CHECK(findings_in(box, "--to latest tools/a.py") == "error removed-key no_cuda");
}

TEST_CASE("a stray keyword is laid to the class that was called") {
  const Sandbox box;
  write_package(box);
  box.write("a.py",
            "import pkg, transformers\npkg.Mine(seed=1, cycles=2)\n"
            "transformers.TrainingArguments(laps=2)\n");
  const std::string out = box.run("check a.py").out;
  CHECK(contains(out, ": the project's subclass of `TrainingArguments` takes no `cycles`"));
  CHECK(contains(out, ": `TrainingArguments` takes no `laps`"));
}

TEST_CASE("modules that import each other end") {
  const Sandbox box;
  box.write("a.py", "from b import C\nC(seed='x')\n");
  box.write("b.py", "from c import C\n");
  box.write("c.py", "from b import C\n");
  CHECK(findings_in(box, "a.py") == "");
}

TEST_CASE("a field that the project declares again is no error in a recipe") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write("recipes/a.yaml", "output_dir: o\nseed: 1\njit_mode_eval: true\nno_cuda: true\n");
  CHECK(findings_in(box, "--to latest") ==
        "error removed-key jit_mode_eval; error removed-key no_cuda");
  write_package(box);
  CHECK(findings_in(box, "--to latest") == "error removed-key no_cuda");
  CHECK(findings_in(box, "--to latest recipes/a.yaml") == "error removed-key no_cuda");
}

TEST_CASE("a dataclass that stands in for the Trainer's arguments owns its fields") {
  const Sandbox box;
  vouch_for_recipes(box);
  box.write(".git/HEAD", "");
  box.write("a.yaml", "output_dir: o\nseed: 1\njit_mode_eval: true\nno_cuda: true\n");
  const std::string flat = "@dataclass\nclass Flat:\n  jit_mode_eval: bool = False\n";
  box.write("loop.py", flat);
  CHECK(findings_in(box, "--to latest") ==
        "error removed-key jit_mode_eval; error removed-key no_cuda");
  box.write("loop.py", flat + "  per_device_train_batch_size: int = 8\n");
  CHECK(findings_in(box, "--to latest") == "error removed-key no_cuda");
}

TEST_CASE("the recipes of a project that parses another package's TrainingArguments get no error") {
  const Sandbox box;
  box.write(".git/HEAD", "");
  const std::string recipe = "output_dir: o\nseed: 1\nevaluation_strategy: epoch\n";
  box.write("a.yaml", recipe);
  box.write("fit.py",
            "from paddlenlp.trainer import PdArgumentParser, "
            "TrainingArguments\nPdArgumentParser((TrainingArguments,))\n");
  CHECK(findings_in(box, "--to latest --fix") == "warning removed-key evaluation_strategy");
  CHECK(box.read("a.yaml") == recipe);
  box.write("other.py",
            "from transformers import HfArgumentParser, "
            "TrainingArguments\nHfArgumentParser(TrainingArguments)\n");
  CHECK(findings_in(box, "--to latest") == "error removed-key evaluation_strategy");
}

TEST_CASE(
    "what only TRL's trainer refuses is no error beside a GRPO trainer of the project's own") {
  const Sandbox box;
  box.write(".git/HEAD", "");
  box.write("run.sh",
            "torchrun --nproc_per_node 3 fit.py --output_dir o --per_device_train_batch_size 1 "
            "--num_generations 4\n");
  box.write("mine.py", "import trl\nclass MyGRPOTrainer(trl.GRPOTrainer): pass\n");
  CHECK(findings_in(box, "--to latest run.sh") == "error generation-groups num_generations");
  box.write("mine.py",
            "import transformers\nclass Mine(transformers.Trainer):\n  def size(self): return "
            "self.args.num_generations\n");
  CHECK(findings_in(box, "--to latest run.sh") == "warning generation-groups num_generations");
}

TEST_CASE("the launch of a recipe goes by the class that its script parses") {
  const auto findings_with = [](std::string_view base, std::string_view field) {
    const Sandbox box;
    box.write(".git/HEAD", "");
    box.write("a.yaml",
              "output_dir: o\nseed: 1\nper_device_train_batch_size: 1\nnum_generations: 4\n");
    box.write("run.sh", "torchrun --nproc_per_node 3 fit.py --config a.yaml\n");
    box.write("fit.py", concat("import dataclasses, transformers, trl\n@dataclasses.dataclass\n"
                               "class Mine(",
                               base, "):\n  ", field, "\ntrl.TrlParser(Mine)\n"));
    return findings_in(box, "--to latest run.sh");
  };
  CHECK(findings_with("trl.GRPOConfig", "mine: int = 1") ==
        "error generation-groups num_generations");
  CHECK(findings_with("trl.GRPOConfig", "steps_per_generation: int = 4") == "");
  CHECK(findings_with("trl.GRPOConfig", "gradient_accumulation_steps: int = 4") == "");
  CHECK(findings_with("transformers.TrainingArguments", "num_generations: int = 1") == "");
}

TEST_CASE("a project that starts DeepSpeed itself does not compare its config with the arguments") {
  const Sandbox box;
  box.write(".git/HEAD", "");
  box.write("z.json",
            R"({"zero_optimization": {"stage": 1}, "train_micro_batch_size_per_gpu": 2})");
  box.write("a.yaml", "output_dir: o\ndeepspeed: z.json\nper_device_train_batch_size: 4\n");
  constexpr std::string_view kMismatch =
      " deepspeed-mismatch deepspeed.train_micro_batch_size_per_gpu";
  CHECK(findings_in(box, "a.yaml") == concat("error", kMismatch));
  box.write("loop.py", "import deepspeed\nengine = deepspeed.initialize(model=m)\n");
  CHECK(findings_in(box, "a.yaml") == concat("warning", kMismatch));
  box.write("fit.py", "import transformers\ntransformers.Trainer(m).train()\n");
  CHECK(findings_in(box, "a.yaml") == concat("error", kMismatch));
}

TEST_CASE("a key that the project's code looks up by name is no error, and keeps its name") {
  const std::string recipe = "output_dir: o\nseed: 1\nevaluation_strategy: epoch\n";
  const auto after_fix = [&](std::string_view code, std::string_view findings) {
    const Sandbox box;
    box.write(".git/HEAD", "");
    box.write("a.yaml", recipe);
    box.write("fit.py", concat("from transformers import TrainingArguments\n", code, "\n"));
    CHECK(findings_in(box, "--to latest a.yaml") == findings);
    static_cast<void>(box.run("check --to latest --fix a.yaml"));
    return box.read("a.yaml");
  };
  for (const std::string_view read :
       {"cfg.fit.evaluation_strategy", "cfg['evaluation_strategy']",
        "cfg.get('evaluation_strategy', 'no')", "getattr(cfg, 'evaluation_strategy')"}) {
    CAPTURE(read);
    CHECK(after_fix(concat("TrainingArguments('o', eval_strategy=", read, ")"),
                    "warning removed-key evaluation_strategy") == recipe);
  }
  constexpr std::string_view kRefused = "error removed-key evaluation_strategy";
  CHECK(contains(after_fix("TrainingArguments(**cfg)", kRefused), "\neval_strategy"));
  // Its reader is not among the files to fix.
  CHECK(after_fix("a = TrainingArguments(**cfg)\na.evaluation_strategy", kRefused) == recipe);
}

TEST_CASE("a flag whose field the project declares again may take other words") {
  const std::string script =
      "from dataclasses import dataclass\nimport transformers\n@dataclass\n"
      "class A(transformers.TrainingArguments):\n  report_to: list[str] = None\n"
      "transformers.HfArgumentParser(A).parse_args_into_dataclasses()\n";
  CHECK(findings_of_flags(script, "--report_to wandb tensorboard") == "");
  CHECK(findings_of_flags(kScript, "--report_to wandb tensorboard") ==
        "error invalid-flag report_to");
}

TEST_CASE("a script that parses TRL's first PPOConfig is not held to the later one") {
  const Sandbox box;
  box.write(".git/HEAD", "");
  box.write("fit.py",
            "import transformers, trl\n"
            "transformers.HfArgumentParser(trl.PPOConfig).parse_args_into_dataclasses()\n");
  box.write("run.sh",
            "python fit.py --output_dir o --save_strategy no --ppo_epochs 2 --horizon 9\n");
  CHECK(findings_in(box, "run.sh --to trl=0.8") == "");
  CHECK(findings_in(box, "run.sh") == "");
  CHECK(findings_in(box, "run.sh --to latest") == "error subclass-fields");
  CHECK(contains(findings_in(box, "run.sh --to trl=0.15"), "error unknown-key horizon"));
}

TEST_CASE("a variable that a template leaves blank is no error") {
  CHECK(findings_of_flags(kScript, "--seed $S --run_name r", "S=''\n") ==
        "warning invalid-flag seed");
  CHECK(findings_of_flags(kScript, "--seed=\"$S\"", "S=\n") == "warning invalid-flag seed");
  CHECK(findings_of_flags(kScript, "--seed --run_name $S", "S=r\n") == "error invalid-flag seed");
}

TEST_CASE("a recipe is taken for the class that had its keys under the pin") {
  const Sandbox box;
  box.write("a.yaml",
            "output_dir: o\nseed: 1\nsave_strategy: 'no'\ndataset_num_proc: 2\nbeta: 0.1\n"
            "num_generations: 8\nuse_vllm: true\nmax_completion_length: 9\n");
  CHECK(findings_in(box, "--to trl=0.17 a.yaml") == "");
}

TEST_CASE("a recipe is not taken for a class that came after the pin") {
  const Sandbox box;
  box.write(
      "a.yaml",
      "output_dir: o\nseed: 1\nsave_total_limit: 2\nbeta: 0.1\nmax_prompt_length: 9\nrounds: 3\n");
  CHECK(findings_in(box, "--to trl=0.7.4") == "");
  CHECK(contains(findings_in(box, "--to trl=latest"), "removed-key max_prompt_length"));
}

TEST_CASE("a parameter of a typer or Fire program is no error in a recipe") {
  const auto findings_with = [](std::string_view before, std::string_view after) {
    const Sandbox box;
    vouch_for_recipes(box);
    box.write(".git/HEAD", "");
    box.write("a.yaml", "output_dir: o\nseed: 1\njit_mode_eval: true\nno_cuda: true\n");
    box.write(
        "train.py",
        concat("from transformers import TrainingArguments\n", before,
               "def main(seed, *, jit_mode_eval: bool = False): TrainingArguments()\n", after));
    return findings_in(box, "--to latest");
  };
  CHECK(findings_with("@app.command()\n", "") == "error removed-key no_cuda");
  CHECK(findings_with("", "import fire\nfire.Fire(main)\n") == "error removed-key no_cuda");
  CHECK(findings_with("", "fire.Fire(other)\n") ==
        "error removed-key jit_mode_eval; error removed-key no_cuda");
}

TEST_CASE("a command is judged by its script's parser") {
  CHECK(findings_of_flags(
            kScript, "--jit_mode_eval --corpus x --no_shuffle --load_best_model_at_end") == "");
  CHECK(findings_of_flags(kScript, "--lora_rank 8") == "error unknown-key lora_rank");
  CHECK(findings_of_flags(kScript, "--lora_rank 8", "cd other\n") == "");
  CHECK(findings_of_flags(concat(kScript, "    parser.add_argument('--lora-rank')\n"),
                          "--lora_rank 8") == "");
  std::string tolerant(kScript);
  tolerant.insert(tolerant.rfind(')'), "return_remaining_strings=True");
  CHECK(findings_of_flags(tolerant, "--lora_rank 8") == "");
  CHECK(findings_of_flags(concat(kScript, "    args.overwrite_output_dir\n"), "--no_cuda") ==
        "error removed-key no_cuda");
}

TEST_CASE("a script with an argparse of its own is not ours") {
  constexpr std::string_view kOwn =
      "import argparse\np = argparse.ArgumentParser()\ng = "
      "p.add_argument_group()\np.add_argument('--output_dir')\n"
      "g.add_argument('--save_strategy')\ng.add_argument('--seed')\n";
  CHECK(findings_of_flags(kOwn, "--seed any") == "");
  CHECK(findings_of_flags("import argparse\n", "--seed any") == "error invalid-flag seed");
  const std::string both = concat(
      kOwn, "import transformers as t\nh = t.HfArgumentParser(t.TrainingArguments)\nh.parse_");
  for (const std::string_view file : {"json_file(f)", "yaml_file(f)", "dict(d)"})
    CHECK(findings_of_flags(concat(both, file, "\n"), "--seed any") == "");
  CHECK(findings_of_flags(both + "dict(d)\nh.parse_args_into_dataclasses()\n", "--seed any") ==
        "error invalid-flag seed");
}

TEST_CASE("no defaults are assumed for a script that the job clones") {
  const std::string command =
      "python fit.py --output_dir o --save_strategy steps --load_best_model_at_end\n";
  CHECK(contains(findings_of("a.sh", command, "--to 4.57"), "error strategy-mismatch"));
  CHECK(findings_of("a.sh", "git clone $FROM .\n" + command, "--to 4.57") == "");
}

TEST_CASE("a subclass counts in a file that names only the project's own base") {
  for (const std::string base : {"FitConfig", "FitArguments"}) {
    const Sandbox box;
    box.write(".git/HEAD", "");
    box.write("a.yaml", "output_dir: o\nseed: 1\njit_mode_eval: true\nno_cuda: true\n");
    const std::string top = "from dataclasses import dataclass\nimport ";
    box.write("base.py", concat(top, "transformers\n@dataclass\nclass ", base,
                                "(transformers.TrainingArguments): pass\n"));
    box.write("more.py", concat(top, "base\n@dataclass\nclass More(base.", base,
                                "):\n  jit_mode_eval: bool = False\n"));
    CHECK(findings_in(box, "--to latest a.yaml") == "error removed-key no_cuda");
  }
}

TEST_CASE("migrate takes a private class's defaults from the project") {
  const Sandbox box;
  box.write(".git/HEAD", "");
  box.write("out/training_args.bin", checkpoint("private-subclass-4.41"));
  const auto migrated = [&] { return json(box.run("migrate out/training_args.bin -o -").out); };
  CHECK(migrated().find("teacher"));
  CHECK(migrated().find("save_steps"));
  box.write("my_project/arguments.py", R"(from dataclasses import dataclass
from transformers import TrainingArguments
@dataclass
class DistillationArguments(TrainingArguments):
    beta: float = 0.1
    teacher: str = "bert-large-uncased"
    save_steps: int = 20
)");
  const Value output = migrated();
  CHECK(at(output, "beta") == Value(0.2));
  CHECK(at(output, "save_steps") == Value(500));
  CHECK(!output.find("teacher"));
  CHECK(!output.find("logging_steps"));
}

TEST_CASE("outside a repository the project is the folder that was named, not the working folder") {
  const Sandbox box;
  box.write("mine/fit.py", "from transformers import Trainer, top_k_top_p_filtering\nTrainer()\n");
  box.write("other/use.py", "from mine.fit import top_k_top_p_filtering\n");
  const std::string_view deleted = "\n+from transformers import Trainer\n";
  CHECK(contains(box.run("check --to latest --diff mine").out, deleted));
  CHECK_FALSE(contains(box.run("check --to latest --diff .").out, deleted));
}

TEST_SUITE_END();

}  // namespace trainargs
