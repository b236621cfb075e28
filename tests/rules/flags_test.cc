// Command lines, as HfArgumentParser reads them.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("every spelling of a flag") {
  const Outcome outcome = Sandbox().run(
      "migrate --from 4.49 --to 4.49 -o - -- --output_dir=out --bf16 --do-train yes "
      "--no_remove_unused_columns --learning_rate 2e-5 --max_steps -1 --label_names a b "
      "--seed 1 --seed 2 --run_name 007 --lr_scheduler_kwargs '{\"num_cycles\": 2}'");
  CHECK(json(outcome.out) == json(R"({"output_dir": "out", "bf16": true, "do_train": true,
      "remove_unused_columns": false, "learning_rate": 2e-5, "max_steps": -1,
      "label_names": ["a", "b"], "seed": 2, "run_name": "007",
      "lr_scheduler_kwargs": {"num_cycles": 2}})"));
}

TEST_CASE("what argparse refuses") {
  expect_of_flags({
      {"4.49", "--seed", "error invalid-flag seed"},
      {"4.49", "--seed 1e3", "error invalid-flag seed"},
      {"4.49", "--seed 1 2", "error invalid-flag seed"},
      {"4.49", "--bf16 on", "error invalid-flag bf16"},
      {"4.49", "--tf32", "error invalid-flag tf32"},
      {"4.49", "--deepspeed 3", "error wrong-type deepspeed"},
      {"4.49", "--no_bf16", "error invalid-flag bf16"},
      {"4.45", "--max-steps 5", "error invalid-flag max_steps"},
      {"4.46", "--max-steps 5", ""},
      {"4.49", "--num_train_epoch 1", "warning abbreviated-flag num_train_epochs"},
  });
}

TEST_CASE("argparse tests choices that the constructor does not") {
  expect_of_flags({
      {"4.49", "--half_precision_backend None", "error invalid-flag half_precision_backend"},
      {"4.49", "--debug ''", "error invalid-flag debug"},
      {"4.28", "--debug ''", ""},
      {"4.49", "--optim sgb --optim sgd", "warning duplicate-key optim; error invalid-flag optim"},
  });
}

TEST_CASE("True is no word of --fsdp") {
  expect_of_flags({
      {"4.49", "--fsdp True", "error invalid-flag fsdp"},
      {"5.17", "--fsdp False", "error invalid-flag fsdp"},
      {"5.17", "--fsdp", ""},
  });
}

TEST_CASE("a script's own flag may repeat") {
  expect_of_flags({
      {"4.49", "--env a --env b", ""},
      {"4.49", "--seed 1 --seed 2", "warning duplicate-key seed"},
  });
}

}  // namespace trainargs
