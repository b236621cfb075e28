// FSDP across dialects, versions and releases.
#include "base/json_text.h"
#include "base/limits.h"
#include "migrated.h"

namespace trainargs {
namespace {

Migrated fsdp_file(std::string_view text, std::string_view flags = "") {
  return migrated_text(text, flags, "fsdp_config.json");
}

Migrated launch_config(std::string_view block, std::string_view flags = "") {
  return migrated_text(concat("distributed_type: FSDP\nfsdp_config: {", block, "}\n"), flags,
                       "launch.yaml");
}

TEST_CASE("FULL_SHARD is no wrap policy") {
  const Migrated run = fsdp_file(R"({"fsdp_auto_wrap_policy": "FULL_SHARD",
                                     "fsdp_transformer_layer_cls_to_wrap": "LlamaDecoderLayer"})");
  CHECK(run.exit_code == 1);
  CHECK(run.output.is_null());
  CHECK(contains(run.finding("error invalid-choice"), "sharding strategy"));
  CHECK(contains(run.finding("error invalid-choice"), "full_shard"));

  const Migrated mended = fsdp_file(R"({"fsdp_auto_wrap_policy": "TRANSFORMER_BASED_WRAP",
                                        "fsdp_transformer_layer_cls_to_wrap": "LlamaDecoderLayer"})");
  CHECK(mended["fsdp_config"] == json(R"({"auto_wrap_policy": "TRANSFORMER_BASED_WRAP",
      "transformer_layer_cls_to_wrap": "LlamaDecoderLayer", "version": 1})"));
}

TEST_CASE("one leading prefix goes, and an XLA key stays") {
  const Migrated run = fsdp_file(R"({"fsdp_min_num_params": 2000, "xla_fsdp_v2": false})");
  CHECK(run["fsdp_config.min_num_params"] == 2000);
  CHECK(run["fsdp_config.xla_fsdp_v2"] == false);
}

TEST_CASE("a key that disagrees with its prefixed twin is an error that names both") {
  const Migrated run = fsdp_file(R"({"fsdp_use_orig_params": true, "use_orig_params": false})");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.finding("error prefix-clash"), "`fsdp_use_orig_params`"));
  CHECK(contains(run.finding("error prefix-clash"), "`use_orig_params`"));
}

TEST_CASE("a config without a version stays FSDP1, and the report says so") {
  const Migrated run = fsdp_file(R"({"fsdp_transformer_layer_cls_to_wrap": "Block"})");
  CHECK(run.output ==
        json(R"({"fsdp_config": {"transformer_layer_cls_to_wrap": "Block", "version": 1}})"));
  CHECK(contains(run.finding("note assumed-source"), "FSDP1"));
  CHECK(contains(run.finding("warning fsdp-not-enabled"), "--set"));
}

TEST_CASE("hybrid sharding stays FSDP1 where the default is FSDP2") {
  for (const Migrated& run : {migrated_checkpoint("hybrid-fsdp-4.49", "--to 5.17"),
                              migrated_text(R"({"fsdp": "hybrid_shard"})", "--from 4.49")}) {
    CHECK(run["fsdp"] == true);
    CHECK(run["fsdp_config"] == json(R"({"version": 1, "reshard_after_forward": "hybrid_shard",
                                         "auto_wrap_policy": "NO_WRAP"})"));
    CHECK(contains(run.finding("warning launcher-setting"), "FSDP_SHARDING_STRATEGY=HYBRID_SHARD"));
  }
}

TEST_CASE("an upgrade to FSDP2 refuses to lose anything") {
  const auto refusal = [](std::string_view block) {
    return launch_config(block, "--fsdp-version 2").finding("error cannot-carry");
  };
  CHECK(contains(refusal("fsdp_sharding_strategy: 4"), "HYBRID_SHARD"));
  CHECK(contains(refusal("fsdp_sharding_strategy: no_shard"), "NO_SHARD"));
  CHECK(contains(refusal("fsdp_state_dict_type: LOCAL_STATE_DICT"), "LOCAL_STATE_DICT"));
}

TEST_CASE("an upgrade to FSDP2 reads numbers and bare keys, and keeps whole checkpoints") {
  const Migrated run =
      launch_config("fsdp_sharding_strategy: 2, offload_params: true", "--fsdp-version 2");
  CHECK(run["fsdp"] == true);
  CHECK(run["fsdp_config.reshard_after_forward"] == false);
  CHECK(run["fsdp_config.cpu_offload"] == true);
  CHECK(run["fsdp_config.state_dict_type"] == "absent");  // the Trainer's default is the full one
}

TEST_CASE("a launch config becomes the words and spellings that an old release reads") {
  constexpr std::string_view kBlock =
      "fsdp_sharding_strategy: SHARD_GRAD_OP, fsdp_offload_params: true, "
      "fsdp_auto_wrap_policy: TRANSFORMER_BASED_WRAP, fsdp_transformer_layer_cls_to_wrap: 'A,B', "
      "fsdp_forward_prefetch: true, fsdp_backward_prefetch: BACKWARD_POST";
  const Migrated run = launch_config(kBlock, "--to 4.36 --set output_dir=o");
  CHECK(run["fsdp"] == "shard_grad_op offload auto_wrap");
  CHECK(run["fsdp_config.transformer_layer_cls_to_wrap"] == json(R"(["A", "B"])"));
  CHECK(run["fsdp_config.forward_prefect"] == "true");
  CHECK(run["fsdp_config.fsdp_backward_prefetch"] == "backward_post");
  CHECK(launch_config(kBlock, "--to 4.28")["fsdp_config.fsdp_transformer_layer_cls_to_wrap"] ==
        json(R"(["A", "B"])"));
}

TEST_CASE("an axolotl block becomes Trainer arguments") {
  const Migrated run = migrated_text(
      "base_model: m\nfsdp_version: 2\nfsdp_config:\n  offload_params: true\n"
      "  reshard_after_forward: false\n  auto_wrap_policy: TRANSFORMER_BASED_WRAP\n",
      "", "axolotl.yaml");
  CHECK(run["fsdp"] == true);
  CHECK(run["fsdp_config.cpu_offload"] == true);
  CHECK(run["fsdp_config.reshard_after_forward"] == false);
}

TEST_CASE("a key that the source ignored is not switched on") {
  const Migrated run = migrated_edit(
      "llama-fsdp-4.49", R"({"fsdp_config": {"fsdp_use_orig_params": false}})", "--to 4.57");
  CHECK(run["fsdp_config"] == "absent");
  CHECK(contains(run.finding("warning ignored-key"), "fsdp_use_orig_params"));
}

TEST_CASE("the layer class that the constructor appended is written once") {
  const Migrated run = migrated_checkpoint("alpaca-fsdp-4.28");
  CHECK(run["fsdp_transformer_layer_cls_to_wrap"] == "absent");
  CHECK(run["fsdp_config"] ==
        json(R"({"fsdp_transformer_layer_cls_to_wrap": ["LlamaDecoderLayer"]})"));
}

TEST_CASE("FSDP2 goes to a release without it only on request") {
  CHECK(contains(migrated_checkpoint("qwen-fsdp2-5.17", "--to 4.57").finding("error cannot-carry"),
                 "--fsdp-version 1"));
  CHECK(migrated_checkpoint("qwen-fsdp2-5.17", "--to 4.57 --fsdp-version 1")["fsdp"] ==
        "full_shard offload auto_wrap");
}

TEST_CASE("a config is inlined from its path, or merged in with --fsdp-config") {
  const Sandbox sandbox;
  sandbox.write("f.json", R"({"fsdp_activation_checkpointing": true})");
  sandbox.write("a.json", R"({"output_dir": "o", "fsdp": "full_shard", "fsdp_config": "f.json"})");
  sandbox.write("b.json", R"({"output_dir": "o", "fsdp": "full_shard", "seed": 42})");
  const Value expected = json(R"({"activation_checkpointing": true})");
  CHECK(migrated(sandbox, "a.json --to 4.49")["fsdp_config"] == expected);
  CHECK(migrated(sandbox, "b.json --to 4.49 --fsdp-config f.json")["fsdp_config"] == expected);
}

TEST_CASE("a run from before module states were synchronised stays so") {
  CHECK(migrated_checkpoint("alpaca-fsdp-4.28", "--to 4.49")["fsdp_config.sync_module_states"] ==
        false);
}

TEST_CASE("an ignored key gives way to a twin that carries the source's default") {
  const Migrated run =
      migrated_text(R"({"fsdp": "full_shard", "fsdp_config": {"fsdp_sync_module_states": "true"}})",
                    "--from 4.28 --to 4.49");
  CHECK(run["fsdp_config.sync_module_states"] == false);
  CHECK(run.action("fsdp_config.fsdp_sync_module_states") == "unsupported");
}

TEST_CASE("of two strategy words, the one that the source went by is carried") {
  const auto carried = [](std::string_view from, std::string_view to) {
    return migrated_text(
        R"({"fsdp": "no_shard full_shard no_shard", "fsdp_config": {"version": 1}})",
        concat("--from ", from, " --to ", to))["fsdp"];
  };
  CHECK(carried("4.28", "4.49") == "full_shard");
  CHECK(carried("4.49", "4.28") == "no_shard");
  CHECK(migrated_text(R"({"fsdp": "shard_grad_op full_shard"})",
                      "--from 5.17")["fsdp_config.reshard_after_forward"] == false);
}

TEST_CASE("an old argument is not merged into a key that its release ignored") {
  const Migrated run = migrated_text(
      R"({"fsdp": "full_shard auto_wrap", "fsdp_transformer_layer_cls_to_wrap": "X",
          "fsdp_config": {"fsdp_transformer_layer_cls_to_wrap": "Y"}})",
      "--from 4.46 --to 4.46");
  CHECK(run["fsdp_config"] == json(R"({"transformer_layer_cls_to_wrap": "X"})"));
  CHECK(run.action("fsdp_config.fsdp_transformer_layer_cls_to_wrap") == "unsupported");
}

TEST_CASE("an ignored key keeps its prefix where the bare one would crash") {
  CHECK(migrated_text(
            R"({"fsdp": "no_shard", "fsdp_config": {"fsdp_backward_prefetch": "backward_post"}})",
            "--from 4.28 --to 4.28")["fsdp_config.fsdp_backward_prefetch"] == "backward_post");
}

TEST_CASE("a strategy that the target lacks is one error") {
  const Migrated run = migrated_checkpoint("hybrid-fsdp-4.49", "--to 4.33");
  CHECK(contains(run.finding("error cannot-carry"), "hybrid_shard"));
  CHECK(run.finding("error invalid-choice").empty());
  CHECK(migrated_checkpoint("hybrid-fsdp-4.49", "--to 4.33 --best-effort")["fsdp"] == "full_shard");
}

TEST_CASE("an ignored key that contradicts the rest does not fail a snapshot") {
  const Migrated twins = migrated_edit(
      "llama-fsdp-4.49", R"({"fsdp_config": {"fsdp_min_num_params": 9, "min_num_params": 5}})");
  CHECK(twins["fsdp_config"] == json(R"({"min_num_params": 5})"));
  CHECK(contains(twins.finding("warning ignored-key"), "fsdp_min_num_params"));
  CHECK(migrated_edit("llama-fsdp-4.49", R"({"fsdp_config": {"version": 1,
      "reshard_after_forward": false}})")["fsdp_config"] == json(R"({"version": 1})"));
}

TEST_CASE("a snapshot's key goes where the target does the same without it") {
  const Migrated run = migrated_edit(
      "qwen-fsdp2-5.17", R"({"fsdp_config": {"reshard_after_forward": false}})", "--to 5.3");
  CHECK(run["fsdp_config"] == json(R"({"version": 2})"));
  CHECK(run.action("fsdp_config.reshard_after_forward") == "default");
}

TEST_CASE("a snapshot that ran FSDP2 was sharded, whatever its word") {
  const Migrated run = migrated_edit(
      "fsdp2-5.3", R"({"fsdp": ["no_shard"], "fsdp_config": {"version": 2}})", "--to 5.17");
  CHECK(run.finding("error cannot-carry").empty());
  CHECK(contains(json_line(run["fsdp_config"]), R"("reshard_after_forward": false)"));
}

TEST_CASE("an ignored key goes where it would clash with the target's spelling of another") {
  const Sandbox box;
  box.write("a.json", R"({"output_dir": "o", "fsdp": "full_shard", "fsdp_config":
      {"version": 1, "forward_prefetch": false, "fsdp_forward_prefect": "true"}})");
  CHECK(migrated(box, "a.json --from 5.26 --to 4.36")["fsdp_config"] ==
        json(R"({"forward_prefect": "false"})"));
}

TEST_CASE("an FSDP config has a largest number of keys, wherever it stands") {
  const Sandbox sandbox;
  for (const std::size_t count : {limits::kBlockKeys, limits::kBlockKeys + 1}) {
    Mapping keys;
    while (keys.size() < count) keys.push_back({concat("k", std::to_string(keys.size())), 1});
    const std::string block = json_line(keys);
    sandbox.write("fsdp_config.json", block);
    sandbox.write("inline.json", concat(R"({"fsdp_config": )", block, "}"));
    sandbox.write("text.json", concat(R"({"fsdp_config": )", json_line(block), "}"));
    sandbox.write("path.json", R"({"fsdp_config": "fsdp_config.json"})");
    sandbox.write("run.sh", concat("python t.py --save_strategy no --fsdp_config '", block, "'"));
    for (const char* name :
         {"fsdp_config.json", "inline.json", "text.json", "path.json", "run.sh"}) {
      const bool refused = !migrated(sandbox, name).finding("error limit-exceeded").empty();
      CHECK_MESSAGE(refused == (count > limits::kBlockKeys), name);
    }
  }
}

}  // namespace
}  // namespace trainargs
