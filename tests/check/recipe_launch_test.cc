// A script that starts a recipe, and has no Trainer flags of its own.
#include "../cli/fixtures.h"
#include "checking.h"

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

TEST_SUITE_END();

}  // namespace
}  // namespace trainargs
