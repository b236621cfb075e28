// FSDP keys, in each dialect.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("prefixes in a Trainer config") {
  expect_in_file(
      "fsdp_config.json",
      {
          {"4.49", R"({"fsdp_min_num_params": 9, "xla_fsdp_v2": false})",
           "warning fsdp-prefix fsdp_min_num_params"},
          {"4.33", R"({"fsdp_min_num_params": 9})", "error fsdp-prefix fsdp_min_num_params"},
          {"4.28", R"({"fsdp_min_num_params": 9})", ""},
      });
  CHECK(contains(findings_of("fsdp_config.json",
                             R"({"fsdp_use_orig_params": true, "use_orig_params": false})"),
                 "error prefix-clash"));
}

TEST_CASE("stripping an inline key is unsafe where it has been ignored") {
  constexpr std::string_view kBefore =
      "fsdp: full_shard\nfsdp_config: {fsdp_use_orig_params: false}\n";
  constexpr std::string_view kAfter = "fsdp: full_shard\nfsdp_config: {use_orig_params: false}\n";
  CHECK(fixed("recipe.yaml", kBefore, "--to 4.52") == kAfter);
  CHECK(fixed("recipe.yaml", kBefore, "--to 4.51") == kBefore);
  CHECK(fixed("recipe.yaml", kBefore, "--to 4.51 --unsafe-fixes") == kAfter);
}

TEST_CASE("values in a Trainer config") {
  expect_in_file(
      "fsdp_config.json",
      {
          {"", R"({"xla": "false"})", "error string-read-as-true xla"},
          {"4.40", R"({"sync_module_states": true})", "error needs-string sync_module_states"},
          {"4.41", R"({"sync_module_states": true})", ""},
          {"", R"({"version": 2, "reshard_after_forward": "SHARD_GRAD_OP"})",
           "error fsdp-version reshard_after_forward"},
          {"", R"({"auto_wrap_policy": "FULL_SHARD"})", "error invalid-choice auto_wrap_policy"},
          {"4.49", R"({"sync_module_states": false, "cpu_ram_efficient_loading": true})",
           "error unsynced-loading sync_module_states"},
      });
  CHECK(fixed("fsdp_config.json", R"({"xla": "false"})", "--unsafe-fixes") == R"({"xla": false})");
  CHECK(fixed("fsdp_config.json", R"({"sync_module_states": true})", "--to 4.40") ==
        R"({"sync_module_states": "true"})");
  CHECK(fixed("fsdp_config.json", R"({"version": 2, "reshard_after_forward": "SHARD_GRAD_OP"})") ==
        R"({"version": 2, "reshard_after_forward": false})");
}

TEST_CASE("an ignored key comes with what would work") {
  constexpr std::string_view kOffload = R"({"offload_params": true})";
  CHECK(findings_of("fsdp_config.json", kOffload) == "warning ignored-key offload_params");
  CHECK(contains(report_of("fsdp_config.json", kOffload, "--to 5.17"), "`cpu_offload`"));
  CHECK(contains(report_of("fsdp_config.json", kOffload, "--to 4.49"), "\"offload\" to `fsdp`"));
  CHECK(contains(report_of("fsdp_config.json", R"({"forward_prefect": "true"})"),
                 "`forward_prefetch`"));
}

TEST_CASE("hybrid sharding needs FSDP1") {
  const std::string report = report_of("training_args.yaml", "fsdp: hybrid_shard\n", "--to 5.17");
  CHECK(contains(report, "error[fsdp-version]"));
  CHECK(contains(report, "`version: 1`"));
  expect_of_arguments({{"5.17", "fsdp: hybrid_shard, fsdp_config: {version: 1}",
                        "note deprecated-key fsdp; note deprecated-key fsdp_config.version"}});
}

TEST_CASE("layer classes") {
  constexpr std::string_view kSlip = R"({"transformer_layer_cls_to_wrap": "LLaMADecoderLayer"})";
  expect_in_file("fsdp_config.json",
                 {
                     {"", kSlip, "warning misspelled-layer-class transformer_layer_cls_to_wrap"},
                     {"", R"({"transformer_layer_cls_to_wrap": "MyOwnBlock"})", ""},
                 });
  CHECK(contains(report_of("fsdp_config.json", kSlip), "`LlamaDecoderLayer`"));
}

TEST_CASE("launch configs") {
  const auto launch = [](std::string_view keys) {
    return concat("distributed_type: FSDP\nfsdp_config: {", keys, "}\n");
  };
  expect_in_file(
      "launch.yaml",
      {
          {"", launch("fsdp_offload_params: true"), ""},
          {"", launch("fsdp_backward_prefetch_policy: BACKWARD_PRE"),
           "warning deprecated-key fsdp_config.fsdp_backward_prefetch_policy"},
          {"", launch("fsdp_version: 2, fsdp_use_orig_params: false"),
           "warning ignored-key fsdp_config.fsdp_use_orig_params"},
          {"", launch("fsdp_version: 2, fsdp_use_orig_params: true"),
           "warning ignored-key fsdp_config.fsdp_use_orig_params"},
          {"", launch("fsdp_transformer_layer_cls_to_wrap: [A, B]"),
           "error wrong-type fsdp_config.fsdp_transformer_layer_cls_to_wrap"},
          {"", launch("fsdp_sync_module_states: false"),
           "error unsynced-loading fsdp_config.fsdp_sync_module_states"},
          {"", launch("fsdp_sync_module_states: false, fsdp_cpu_ram_efficient_loading: false"), ""},
          {"", "distributed_type: FSDP\nnum_proceses: 2\n",
           "error invalid-launch-config num_proceses"},
          {"", "distributed_type: NO\n", "error yaml-boolean distributed_type"},
          {"", "distributed_type: NO\nnum_processes: 1\n", "warning yaml-boolean distributed_type"},
          {"accelerate=0.33", "distributed_type: FSDP\nmixed_precision: no\n",
           "warning yaml-boolean mixed_precision"},
          {"accelerate=0.34", "distributed_type: FSDP\nmixed_precision: no\n",
           "error yaml-boolean mixed_precision"},
      });
  constexpr std::string_view kKey =
      "distributed_type: FSDP\nfsdp_config:\n  fsdp_transformer_layer_cls_to_wrap:";
  CHECK(fixed("launch.yaml", concat(kKey, "\n    - A\n    - B\n")) == concat(kKey, " A,B\n"));
}

TEST_CASE("axolotl loses its prefixes, except that of the version") {
  CHECK(fixed("a.yml",
              "base_model: m\nfsdp_config:\n  fsdp_version: 2\n  fsdp_offload_params: true\n") ==
        "base_model: m\nfsdp_config:\n  fsdp_version: 2\n  offload_params: true\n");
}

}  // namespace trainargs
