// A script that starts a recipe, and has no Trainer flags of its own.
#include "../cli/fixtures.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

TEST_SUITE_BEGIN("check");

TEST_CASE("a script that launches a recipe is judged with it, named or met in a folder") {
  const Sandbox box;
  box.write("run.sh", "accelerate launch --num_processes 3 grpo.py --config recipe.yaml\n");
  box.write("recipe.yaml",
            "output_dir: o\nper_device_train_batch_size: 1\ngradient_accumulation_steps: 1\n"
            "num_generations: 4\nmax_completion_length: 64\n");
  for (const std::string_view path : {"run.sh", "."}) {
    CHECK(contains(findings_in(box, std::string(path)), "error generation-groups"));
    CHECK(findings_in(box, concat(path, " --ignore generation-groups")) == "");
  }
  box.write("run.sh", "accelerate launch --num_processes 4 grpo.py --config recipe.yaml\n");
  CHECK(findings_in(box, "") == "");
}

TEST_CASE("plain python is one process, unless the script starts more") {
  const Sandbox box;
  const std::string groups =
      "from trl import GRPOConfig\nGRPOConfig('o', per_device_train_batch_size=1, "
      "num_generations=4)\n";
  box.write("fit.py", groups);
  box.write("run.sh", "python fit.py\n");
  CHECK(findings_in(box, "--to latest") == "warning generation-groups num_generations");
  box.write("fit.py", "import unsloth\n" + groups);  // it adjusts the batch
  CHECK(findings_in(box, "--to latest") == "");
  box.write("fit.py",
            "import transformers\ntransformers.TrainingArguments('o', fsdp='full_shard')\n");
  CHECK(findings_in(box, "--to 4.49") == "warning fsdp-not-enabled fsdp");
  box.write("run.sh", "srun python fit.py\n");
  CHECK(findings_in(box, "--to 4.49") == "");
}

TEST_SUITE_END();

}  // namespace
}  // namespace trainargs
