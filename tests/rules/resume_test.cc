// The expected values are those that tools/differential/training.py saw in real resumptions.
#include "../cli/fixtures.h"
#include "../migrate/migrated.h"
#include "../support/checking.h"

namespace trainargs {
namespace {

constexpr std::string_view kFolder = "out/checkpoint-8";
constexpr std::string_view kIntervals = R"("logging_steps": 500, "save_steps": 8)";
constexpr std::string_view kBatch = R"("train_batch_size": 3)";
constexpr std::string_view kControl = R"("stateful_callbacks": {"TrainerControl": {}})";

/// A whole checkpoint, but for its training_args.bin. The files that we never open are empty.
struct Saved : Sandbox {
  explicit Saved(std::initializer_list<std::string_view> state = {kIntervals, kBatch, kControl}) {
    put("trainer_state.json", concat(R"({"global_step": 8, )", join(state, ", "), "}"));
    for (const std::string_view name : {"model.safetensors", "optimizer.pt", "scheduler.pt"})
      put(name, "");
    put_rng_state("numpy._core.multiarray\n_reconstruct");
  }
  void put(std::string_view name, std::string_view bytes) const {
    write(concat(kFolder, "/", name), bytes);
  }
  void put_rng_state(std::string_view import) const {
    put("rng_state.pth", concat("\x80\x02"
                                "c",
                                import, "\n."));
  }
  /// Leaves out what is said of the pickle.
  [[nodiscard]] std::string verdict(std::string_view release) const {
    return findings_in(
        *this, concat(kFolder, " --ignore legacy-pickle --ignore trainer-change --to ", release));
  }
  [[nodiscard]] std::string report(std::string_view release) const {
    return run(concat("check ", kFolder, " --to ", release)).out;
  }
  [[nodiscard]] std::string of_recipe(std::string_view members, std::string_view flags) const {
    write("tune.yaml", concat("output_dir: out\nnum_train_epochs: 2\nresume_from_checkpoint: ",
                              kFolder, "\n", members, "\n"));
    return findings_in(*this, concat("tune.yaml ", flags));
  }
};

}  // namespace

TEST_SUITE_BEGIN("resuming");

TEST_CASE("a checkpoint that the target resumes from is said to, but only if a target is named") {
  const Saved saved;
  CHECK(saved.verdict("5.17") == "note can-resume");
  CHECK(findings_in(saved, kFolder).empty());
  CHECK(findings_in(saved, "out --to 5.17").empty());
}

TEST_CASE("a random state that NumPy 1 wrote") {
  const Saved saved;
  saved.put_rng_state("numpy.core.multiarray\n_reconstruct");
  CHECK(saved.verdict("5.17") == "error cannot-resume");
  CHECK(contains(saved.report("5.17"), "delete `rng_state.pth`"));
  CHECK(saved.verdict("4.57") == "warning cannot-resume");
  CHECK(saved.verdict("4.41") == "note can-resume; note cannot-resume");
  SUBCASE("is no error in a search, or in a hook") {
    CHECK(findings_in(saved, "out --to 5.17") == "warning cannot-resume");
    CHECK(findings_in(saved, concat("--hook --to 5.17 ", kFolder, "/trainer_state.json")) ==
          "warning cannot-resume");
  }
  SUBCASE("is no error for those who have kept NumPy 1 so far") {
    saved.put("training_args.bin", checkpoint("qwen-fsdp2-5.17"));
    CHECK(saved.verdict("5.17") == "warning cannot-resume");
  }
}

TEST_CASE("a random state that is damaged, or would run a command") {
  const Saved saved;
  saved.put("rng_state.pth", "PK\x03\x04 cut short");
  CHECK(saved.verdict("5.17") == "error cannot-resume");
  saved.put("rng_state.pth", "cos\nsystem\n(S'touch ran'\ntR.");
  CHECK(saved.verdict("5.17") == "warning unexpected-import");
  CHECK_FALSE(saved.exists("ran"));
}

TEST_CASE("a trainer_state.json of another release") {
  CHECK(Saved({kIntervals, kBatch}).verdict("4.45") == "note cannot-resume; error cannot-resume");
  CHECK(contains(Saved({kIntervals, kBatch}).report("5.17"), concat("add `", kControl, "`")));
  CHECK_FALSE(contains(Saved({kIntervals, kBatch}).verdict("4.44"), "error"));
  CHECK(contains(Saved({kIntervals}).report("4.40"), "add `\"train_batch_size\": N`"));
  CHECK_FALSE(contains(Saved({kIntervals}).verdict("4.39"), "error"));
  CHECK(contains(Saved().report("4.35"), "remove `train_batch_size`, `stateful_callbacks` from"));
}

TEST_CASE("intervals that an old checkpoint does not record") {
  const Saved saved({R"("epoch": 1.0)"});
  saved.put("training_args.bin",
            edited_checkpoint("default-optimizer-4.28", R"({"save_steps": 8})"));
  CHECK(contains(saved.report("4.36"), "add `\"save_steps\": 8` to"));
  CHECK_FALSE(contains(saved.verdict("4.31"), "resume-mismatch"));
  CHECK(contains(saved.report("4.20"), "pytorch_model.bin"));
}

TEST_CASE("an optimizer whose groups the target makes differently") {
  const Saved saved;
  saved.put("training_args.bin", checkpoint("bert-4.36"));
  CHECK(saved.verdict("4.57") == "warning cannot-resume");
  saved.put("config.json", R"({"architectures": ["LlamaForCausalLM"]})");
  CHECK(saved.verdict("4.57") == "note can-resume");
  saved.put("config.json", R"({"architectures": ["MistralForCausalLM"]})");
  CHECK(saved.verdict("4.57") == "error cannot-resume");
  CHECK(saved.verdict("4.48") == "note can-resume");
  saved.put("adapter_model.safetensors", "");
  CHECK(saved.verdict("4.57") == "note can-resume");
}

TEST_CASE("a checkpoint that lacks files") {
  const Saved saved;
  REQUIRE(saved.shell(concat("rm ", kFolder, "/optimizer.pt")).exit_code == 0);
  CHECK(contains(saved.report("5.17"), "afresh"));
  REQUIRE(saved.shell(concat("rm ", kFolder, "/model.safetensors")).exit_code == 0);
  CHECK(contains(saved.report("5.17"), "no weights"));
  saved.put("global_step8/mp_rank_00_model_states.pt", "");
  CHECK(saved.verdict("5.17") == "note can-resume");
}

TEST_CASE("the checkpoint's batch size wins up to 5.1") {
  const Saved saved;
  const std::string_view larger = "per_device_train_batch_size: 12";
  const std::string_view mismatch = "resume-mismatch per_device_train_batch_size";
  CHECK(saved.of_recipe(larger, "--to 4.57") == concat("warning ", mismatch));
  CHECK(contains(saved.run("check tune.yaml --to 4.57").out, "of 3 is used, not 12"));
  CHECK(saved.of_recipe(larger, "--to 5.2") == concat("note ", mismatch));
  CHECK(saved.of_recipe(larger, "") == concat("warning ", mismatch));
  CHECK(contains(saved.run("check tune.yaml").out, "by Transformers 4.36 to 5.1"));
  CHECK(saved.of_recipe("per_device_train_batch_size: 3", "--to 4.57").empty());
  // Three GPUs in one process would have recorded the same.
  CHECK(saved.of_recipe("per_device_train_batch_size: 1", "--to 4.57") ==
        concat("note ", mismatch));
}

TEST_CASE("other settings that the checkpoint overrules") {
  const Saved saved;
  saved.put("training_args.bin", edited_checkpoint("bert-4.36", R"({"learning_rate": 0.001})"));
  CHECK(saved.of_recipe("learning_rate: 0.002", "") == "warning resume-mismatch learning_rate");
  CHECK(saved.of_recipe("learning_rate: 0.001\nsave_steps: 8\nmax_grad_norm: 0.1", "").empty());
  CHECK(saved.of_recipe("save_steps: 16", "") == "warning resume-mismatch save_steps");
  CHECK(saved.of_recipe("save_steps: 0.5", "").empty());
  CHECK(contains(saved.of_recipe("max_steps: 8", ""), "warning resume-mismatch max_steps"));
  CHECK(saved.of_recipe("gradient_accumulation_steps: 7", "") ==
        "note resume-mismatch gradient_accumulation_steps");
  CHECK(findings_in(saved, concat("-- --output_dir o --save_steps 16 --resume_from_checkpoint ",
                                  kFolder)) == "warning resume-mismatch save_steps");
}

TEST_CASE("a config is warned of a checkpoint that its target dies on") {
  const Saved saved({kIntervals, kBatch});
  CHECK(saved.of_recipe("", "--to 5.17") == "warning cannot-resume resume_from_checkpoint");
  CHECK(saved.of_recipe("", "").empty());
}

TEST_CASE("a checkpoint that is not there, or not readable, is not compared") {
  expect_of_arguments({{"4.57", "resume_from_checkpoint: out/checkpoint-8, save_steps: 3", ""}});
  const Saved saved;
  saved.put("trainer_state.json", R"({"global_step": 8, "train_ba)");
  CHECK(saved.of_recipe("per_device_train_batch_size: 12", "--to 4.57").empty());
}

TEST_SUITE_END();

}  // namespace trainargs
