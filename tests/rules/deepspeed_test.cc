// A DeepSpeed config by itself.
#include "../support/checking.h"

namespace trainargs {
namespace {

std::string zero(std::string_view members, std::string_view stack = "") {
  return findings_of("ds.json", concat(R"({"zero_optimization": {)", members, "}}"),
                     stack.empty() ? "" : concat("--to ", stack));
}

std::string top(std::string_view members, std::string_view stack = "") {
  return findings_of("ds.json", concat(R"({"zero_optimization": {"stage": 1}, )", members, "}"),
                     stack.empty() ? "" : concat("--to ", stack));
}

TEST_CASE("a DeepSpeed config is found in a folder, and its look-alikes are not") {
  const Sandbox box;
  box.write("framework.json", R"({"zero_optimization": {"stge": 1}, "layers": 2, "heads": 4})");
  box.write("converted.yaml", "zero_optimization:\n  stge: 1\n");
  box.write("template.json", "{\n\"zero_optimization\": {\"stage\": STAGE}\n}");
  CHECK(findings_in(box, ".") == "");
  box.write("z1.json", R"({"zero_optimization": {"stagge": 1}})");
  CHECK(findings_in(box, ".") == "error unknown-key zero_optimization.stagge");
  CHECK(contains(box.run("check z1.json").out, "did you mean `stage`?"));
  CHECK(box.run("migrate z1.json -o -").exit_code == 1);
}

TEST_CASE("a DeepSpeed key is an error only where it is refused") {
  CHECK(zero(R"("stge": 1)", "deepspeed=0.6") == "warning ignored-key zero_optimization.stge");
  CHECK(zero(R"("stage": 2, "offload_optimizer": {"device": "cpu"})", "deepspeed=0.6") == "");
  CHECK(top(R"("comms_logger": {"enabled": true})", "deepspeed=0.14") == "");
  CHECK(top(R"("wandb": {"enabled": true})", "deepspeed=0.7") == "");
  CHECK(top(R"("gradient_cliping": 1)") == "warning ignored-key gradient_cliping");
  CHECK(top(R"("_note": "ours", "pipeline": {"ours": 1})") == "");
  CHECK(contains(
      report_of("ds.json", R"({"zero_optimization": {}, "bf16": {}, "sub_group_size": 9})"),
      "it goes inside `zero_optimization`"));
  CHECK(top(R"("bf16": {"loss_scale": 0})") == "warning unknown-key bf16.loss_scale");
  CHECK(top(R"("bf16": {"loss_scale": 0})", "deepspeed=0.18") ==
        "error unknown-key bf16.loss_scale");
  CHECK(top(R"("amp": {})") == "warning removed-key amp");
  CHECK(top(R"("amp": {})", "deepspeed=0.20") == "error removed-key amp");
  CHECK(top(R"("amp": {})", "deepspeed=0.19") == "");
  CHECK(zero(R"("cpu_offload_params": true)") ==
        "warning removed-key zero_optimization.cpu_offload_params");
  CHECK(zero(R"("zero_hpz_partition_size": 4)", "deepspeed=0.9") ==
        "error too-new-key zero_optimization.zero_hpz_partition_size");
}

TEST_CASE("DeepSpeed's renamed keys") {
  constexpr std::string_view kOld =
      R"({"zero_optimization": {"stage3_gather_fp16_weights_on_model_save": true}})";
  CHECK(findings_of("ds.json", kOld) == "");
  CHECK(fixed("ds.json", kOld, "--to deepspeed=0.16 --unsafe-fixes") ==
        R"({"zero_optimization": {"stage3_gather_16bit_weights_on_model_save": true}})");
  CHECK(zero(R"("stage": 2, "cpu_offload": true, "offload_optimizer": {"device": "cpu"})") ==
        "error deprecated-key zero_optimization.cpu_offload");
}

TEST_CASE("DeepSpeed's values are read as pydantic reads them") {
  CHECK(
      zero(
          R"("stage": 2, "sub_group_size": 1e9, "overlap_comm": "yes", "reduce_bucket_size": "500")") ==
      "");
  CHECK(zero(R"("stage": "ZERO_STAGE", "reduce_bucket_size": "auto")") == "");
  CHECK(zero(R"("stage": "2")", "deepspeed=0.14") ==
        "error invalid-choice zero_optimization.stage");
  CHECK(zero(R"("stage": "2")", "deepspeed=0.15") == "");
  CHECK(top(R"("communication_data_type": "FP32")") == "");
  CHECK(top(R"("communication_data_type": "half")") ==
        "error invalid-choice communication_data_type");
  CHECK(zero(R"("stage": 4)") == "error invalid-choice zero_optimization.stage");
  CHECK(zero(R"("sub_group_size": "1e9")") == "error wrong-type zero_optimization.sub_group_size");
  CHECK(zero(R"("sub_group_size": -1)") == "error out-of-range zero_optimization.sub_group_size");
  CHECK(zero(R"("sub_group_size": 2.5)", "deepspeed=0.14") == "");
  CHECK(zero(R"("sub_group_size": 2.5)", "deepspeed=0.15") ==
        "error wrong-type zero_optimization.sub_group_size");
  CHECK(zero(R"("stage": 3, "offload_param": {"device": "gpu"})") ==
        "error invalid-choice zero_optimization.offload_param.device");
  CHECK(top(R"("prescale_gradients": "false")") ==
        "warning string-read-as-true prescale_gradients");
}

TEST_CASE("a DeepSpeed config against itself") {
  CHECK(zero(R"("stage": 2, "offload_param": {"device": "cpu"})") ==
        "warning zero-conflict zero_optimization.offload_param.device");
  CHECK(zero(R"("stage": 2, "offload_param": {"device": "none"})") == "");
  CHECK(zero(R"("stage": 2, "offload_optimizer": {"device": "cpu", "ratio": 0.5})") ==
        "error zero-conflict zero_optimization.offload_optimizer.ratio");
  CHECK(top(R"("fp16": {"enabled": true}, "bf16": {"enabled": true})") ==
        "warning conflicting-precision bf16.enabled");
  CHECK(top(R"("train_batch_size": 10, "train_micro_batch_size_per_gpu": 4)") ==
        "warning batch-equation train_batch_size");
  CHECK(top(R"("train_batch_size": 12, "train_micro_batch_size_per_gpu": 4)") == "");
}

TEST_CASE("explain and schema know DeepSpeed") {
  const Sandbox box;
  CHECK(contains(box.run("explain zero_optimization.stage").out, "0, 1, 2, 3"));
  CHECK(box.run("explain overlap_comm").out.starts_with("zero_optimization.overlap_comm"));
  CHECK(contains(box.run("explain optimizer.params.lr").out, "`learning_rate`"));
  const auto has_hpz = [&](std::string_view version) {
    return json(box.run(concat("schema deepspeed --to deepspeed=", version)).out)
               .find_path("properties.zero_optimization.properties.zero_hpz_partition_size") !=
           nullptr;
  };
  CHECK(has_hpz("0.10"));
  CHECK_FALSE(has_hpz("0.9"));
}

}  // namespace
}  // namespace trainargs
