// --set, --keep and --drop.
#include "migrated.h"

namespace trainargs {

TEST_CASE("a dotted --set reaches into any mapping") {
  const Migrated result = migrated_text(
      R"({"output_dir": "o", "split_batches": true, "lr_scheduler_kwargs": {"a": 1}, "init": {"b": 2}})",
      "--to 4.57 --set accelerator_config.split_batches=false --set lr_scheduler_kwargs.c.d=3 "
      "--set init.e=true --set gradient_checkpointing_kwargs.use_reentrant=false");
  CHECK(result.output == json(R"({"output_dir": "o", "accelerator_config": {"split_batches": false},
      "lr_scheduler_kwargs": {"a": 1, "c": {"d": 3}}, "init": {"b": 2, "e": true},
      "gradient_checkpointing_kwargs": {"use_reentrant": false}})"));
  CHECK(result.action("init.e") == "added");
}

TEST_CASE("a dotted --set that has no mapping to reach is an error") {
  constexpr std::string_view kText = R"({"output_dir": "o", "deepspeed": "ds.json"})";
  CHECK(contains(migrated_text(kText, "--set deepspeed.stage=2").finding("error wrong-type"),
                 "cannot reach"));
  CHECK(migrated_text(kText, "--to 4.36 --set accelerator_config.split_batches=true").exit_code ==
        1);
  CHECK(migrated_text(kText, "--set accelerator_config.splt_batches=true").exit_code == 1);
}

TEST_CASE("a dotted --drop takes one member out") {
  const Migrated result =
      migrated_text(R"({"output_dir": "o", "lr_scheduler_kwargs": {"a": 1, "b": 2}})",
                    "--drop lr_scheduler_kwargs.a");
  CHECK(result["lr_scheduler_kwargs"] == json(R"({"b": 2})"));
}

TEST_CASE("a --drop or --keep that names nothing gets a warning") {
  for (const std::string_view option : {"--drop", "--keep"}) {
    const Migrated slip = migrated_checkpoint("bert-4.36", concat(option, " weigt_decay"));
    CHECK(slip.exit_code == 0);
    CHECK(contains(slip.finding("warning unknown-key"), "did you mean `weight_decay`?"));
  }
  // These may be in another file of the store.
  CHECK(migrated_checkpoint("bert-4.36", "--drop use_ipex,packing,fsdp_config.xla")
            .finding("warning unknown-key")
            .empty());
}

}  // namespace trainargs
