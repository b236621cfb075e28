// What lies in a run's folder.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("the best checkpoint in trainer_state.json") {
  const Sandbox box;
  const auto state = [&](std::string_view folder, std::string_view best) {
    box.write(concat(folder, "/trainer_state.json"),
              concat(R"({"best_model_checkpoint": )", best, "}"));
  };
  SUBCASE("was never saved") {
    state("out/checkpoint-50", R"("out/checkpoint-8")");
    CHECK(findings_in(box, ".") == "error missing-best-checkpoint best_model_checkpoint");
  }
  SUBCASE("is there") {
    state("out/checkpoint-8", "null");
    state("out/checkpoint-50", R"("out/checkpoint-8")");
    CHECK(findings_in(box, ".").empty());
  }
  SUBCASE("was moved with its run") {
    state("moved/checkpoint-50", R"("out/checkpoint-50")");
    CHECK(findings_in(box, ".") == "note moved-best-checkpoint best_model_checkpoint");
  }
  SUBCASE("stayed behind when this one was copied") {
    state("copy/checkpoint-50", R"("out/checkpoint-25")");
    CHECK(findings_in(box, ".") == "note moved-best-checkpoint best_model_checkpoint");
  }
}

TEST_CASE("a .bin and the JSON beside it") {
  const Sandbox box;
  box.write("run/training_args.bin",
            file_bytes(project_path("testdata/checkpoints/bert-4.36/training_args.bin")));
  CHECK(findings_in(box, "run") == "warning legacy-pickle");
  REQUIRE(box.run("migrate run").exit_code == 0);
  CHECK_FALSE(contains(findings_in(box, "run"), "json-differs"));
  CHECK_FALSE(contains(findings_in(box, "run"), "legacy-pickle"));
  box.write("run/training_args.json", R"({"output_dir": "edited", "seed": 77})");
  CHECK(findings_in(box, "run") == "note json-differs");
}

}  // namespace trainargs
