// The classes and versions of the libraries around Transformers.
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kSft =
    "output_dir: o\nseed: 3\nmax_steps: 9\npacking: true\nmax_seq_length: 640\n";

TEST_CASE("a removed field of TRL is an error where the class is known, else a warning") {
  expect_in_file("recipe.yaml",
                 {
                     {"4.57,trl=0.24", kSft, "error removed-key max_seq_length"},
                     {"4.51,trl=0.17", kSft, "warning deprecated-key max_seq_length"},
                     {"4.46,trl=0.12", kSft, ""},
                     {"4.46", kSft, ""},
                     {"latest", kSft, "warning removed-key max_seq_length"},
                     {"", kSft, "warning removed-key max_seq_length"},
                 });
  CHECK(contains(fixed("recipe.yaml", kSft, "--to 4.57,trl=0.24"), "\nmax_length: 640\n"));
  CHECK(fixed("recipe.yaml", kSft, "--to latest") == kSft);
}

TEST_CASE("a script's own keys make the class only likely, and common names are no sign of it") {
  expect_of_arguments({
      {"4.57,trl=0.24", "packing: true, max_seq_length: 9, our_corpus: a",
       "warning removed-key max_seq_length"},
      {"4.57,trl=0.24", "max_seq_length: 9, task_name: cola", ""},
      {"latest", "max_seq_length: 9", ""},
  });
}

TEST_CASE("a field, choice or mix that a version of TRL does not take") {
  expect_of_arguments({
      {"4.46,trl=0.12", "packing: true, max_length: 9", "error too-new-key max_length"},
      {"latest,trl=1.20", "packing: true, packing_strategy: ffd",
       "warning invalid-choice packing_strategy"},
      {"4.57,trl=0.24", "packing: true, max_length: long", "error wrong-type max_length"},
      {"4.51,trl=0.18", "num_generations: 4, loss_type: dapo", "error subclass-fields loss_type"},
      {"4.57,trl=0.24", "num_generations: 4, loss_type: dapo", ""},
      {"latest,trl=1.20", "use_vllm: true, top_p: 0.9", "error subclass-fields top_p"},
      {"latest,trl=1.20", "use_vllm: true, top_p: 0.9, top_k: 20", ""},
  });
}

TEST_CASE("a recipe of ms-swift is read as its class reads it") {
  const std::string recipe =
      "model: acme/small, save_steps: 40, eval_steps: 40, load_best_model_at_end: true, "
      "dataloader_persistent_workers: true, warmup_ratio: 0.03, fsdp: fsdp2";
  const std::string slip = recipe + ", save_strategy: epoc";
  expect_of_arguments({
      {"", recipe, ""},
      {"4.57", recipe, ""},
      {"latest", recipe, ""},
      {"latest", slip, "error invalid-choice save_strategy"},
      {"4.57", "fsdp: fsdp2", "error invalid-choice fsdp"},
      {"latest", "model: acme/small, warmup_ratio: 0.03", "error removed-key warmup_ratio"},
      {"latest,ms-swift=4.6", "model: acme/small, warmup_ratio: 0.03", ""},
  });
}

TEST_CASE("LLaMA-Factory brings back one removed field, from the version that declares it") {
  constexpr std::string_view kRecipe = "finetuning_type: lora, overwrite_output_dir: true";
  expect_of_arguments({
      {"5.3", kRecipe, ""},
      {"5.3,llamafactory=0.9.2", kRecipe, "error removed-key overwrite_output_dir"},
      {"5.3", "finetuning_type: lora, no_cuda: true", "error removed-key no_cuda"},
  });
}

TEST_CASE("a library's own command makes its class known") {
  expect_in_file(
      "run.sh",
      {
          {"latest", "trl dpo --output_dir o --save_strategy epoch --max_prompt_length 64",
           "error removed-key max_prompt_length"},
          {"latest",
           "swift sft --model a --output_dir o --save_strategy epoch --warmup_ratio 0.1 "
           "--report_to wandb tensorboard",
           ""},
      });
}

TEST_CASE("the keys of a launch config go by the version of Accelerate") {
  constexpr std::string_view kOld =
      "distributed_type: MULTI_GPU\nnum_processes: 2\nipex_config: {}\n";
  constexpr std::string_view kNew =
      "distributed_type: MULTI_GPU\nnum_processes: 2\nparallelism_config: {}\n";
  constexpr std::string_view kFsdp2 =
      "distributed_type: FSDP\nnum_processes: 2\nfsdp_config:\n  fsdp_version: 2\n";
  expect_in_file("launch.yaml",
                 {
                     {"accelerate=1.10", kOld, ""},
                     {"latest", kOld, "error invalid-launch-config ipex_config"},
                     {"", kOld, "warning invalid-launch-config ipex_config"},
                     {"accelerate=1.5", kNew, "error invalid-launch-config parallelism_config"},
                     {"4.46", kNew, ""},
                     {"accelerate=1.5", kFsdp2, "warning ignored-key fsdp_config.fsdp_version"},
                     {"accelerate=1.6", kFsdp2, ""},
                 });
}

TEST_CASE("the project's target may be a stack") {
  const Sandbox box;
  box.write(".trainargs.yaml", "target: 4.57,trl=0.24\n");
  box.write("recipe.yaml", kSft);
  CHECK(findings_in(box, "recipe.yaml") == "error removed-key max_seq_length");
}

}  // namespace
}  // namespace trainargs
