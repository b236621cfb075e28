// The same run is the default, and --new-defaults asks for the target's ways.
#include "migrated.h"

namespace trainargs {
namespace {

Migrated written_for(std::string_view members, std::string_view flags) {
  return migrated_text(concat(R"({"output_dir": "o", )", members, "}"), flags);
}

TEST_SUITE("same run") {
  TEST_CASE("each compensating setting is written") {
    const Migrated order = migrated_checkpoint("bert-4.36", "--to 4.46");
    CHECK(order["accelerator_config.use_seedable_sampler"] == false);
    CHECK(!contains(order.finding("warning trainer-change"), "sample order"));
    CHECK(contains(order.finding("note trainer-change"), "--new-defaults"));
    CHECK(written_for(R"("data_seed": 9)", "--from 4.41 --to 4.46")["data_seed"] == Value());
    const Migrated scale = written_for(
        R"("lr_scheduler_type": "inverse_sqrt", "lr_scheduler_kwargs": {"timescale": 70})",
        "--from 5.3 --to 5.17");
    CHECK(scale["lr_scheduler_kwargs.timescale"] == Value());
  }

  TEST_CASE("a compensation gives way to --set and --drop of its own key only") {
    const auto sampler = [](std::string_view flags) {
      return migrated_checkpoint(
          "bert-4.36", concat("--to 4.46 ", flags))["accelerator_config.use_seedable_sampler"];
    };
    CHECK(sampler("--set accelerator_config.use_seedable_sampler=true") == true);
    CHECK(sampler("--drop accelerator_config") == "absent");
    CHECK(sampler("--set accelerator_config.even_batches=false") == false);
  }

  TEST_CASE("--new-defaults takes the target's defaults, and keeps what was chosen") {
    const Migrated stock = migrated_checkpoint("bert-4.36", "--to latest --new-defaults");
    for (const char* key : {"accelerator_config", "average_tokens_across_devices"})
      CHECK_MESSAGE(stock[key] == "absent", key);
    CHECK(stock["learning_rate"] == 2e-5);
    CHECK(contains(stock.finding("note changed-default"), "`optim`"));
    const Migrated sft = migrated_checkpoint("trl-sft-4.46", "--to 4.57,trl=0.24 --new-defaults");
    for (const char* key : {"logging_steps", "packing_strategy", "gradient_checkpointing"})
      CHECK_MESSAGE(sft[key] == "absent", key);
    CHECK(sft["max_length"] == 2048);
    const Migrated grpo = written_for(R"("num_generations": 2, "temperature": 0.9)",
                                      "--from 4.51,trl=0.16 --to latest --new-defaults");
    CHECK(grpo.output == json(R"({"output_dir": "o", "num_generations": 2, "temperature": 0.9})"));
    CHECK(contains(grpo.finding("note changed-default"), "`beta` goes from 0.04"));
  }
}

}  // namespace
}  // namespace trainargs
