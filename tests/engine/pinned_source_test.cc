// A written config is for the versions that its project pins.
#include "../cli/fixtures.h"

namespace trainargs {
namespace {

constexpr std::string_view kPinnedRecipe = "output_dir: o\nseed: 3\nwarmup_ratio: 0.2\n";

void write_project(const Sandbox& box, std::string_view name, std::string_view pins) {
  box.write(concat(name, "/requirements.txt"), pins);
  box.write(concat(name, "/conf/run.yaml"), kPinnedRecipe);
}

Value source_of(const Sandbox& box, std::string_view arguments) {
  const Value report = json(box.run(concat("migrate --dry-run --format json ", arguments)).out);
  return at(items(report, "files").back(), "source");
}

}  // namespace

TEST_CASE("migrate takes each config's source from its own pins") {
  const Sandbox box;
  write_project(box, "old", "torch\ntransformers==4.41.2\n");
  write_project(box, "capped", "transformers>=4.40,<4.50\n");
  write_project(box, "floor", "transformers>=4.40\n");
  CHECK(source_of(box, "capped/conf/run.yaml old/conf/run.yaml") ==
        json(R"({"candidates": ["4.41"], "evidence": "old/requirements.txt:2"})"));
  CHECK(at(source_of(box, "capped/conf/run.yaml"), "candidates") == json(R"(["4.49"])"));
  CHECK(at(source_of(box, "capped/conf/run.yaml --to 4.44"), "candidates") == json(R"(["4.44"])"));
  CHECK(at(source_of(box, "floor/conf/run.yaml"), "evidence") == Value("assumed"));
  CHECK(at(source_of(box, "old/conf/run.yaml --from 4.57"), "evidence") == Value("--from"));

  box.write("old/newer.yaml", "output_dir: o\nseed: 3\neval_on_start: true\n");
  CHECK(at(source_of(box, "old/newer.yaml"), "evidence") == Value("assumed"));
  box.write("old/training_args.bin", checkpoint("bert-4.36"));
  CHECK(at(source_of(box, "old/training_args.bin"), "evidence") == Value("fields"));
}

TEST_CASE("the pinned defaults of a subclass are kept, as with --from pinned") {
  const Sandbox box;
  box.write("p/requirements.txt", "transformers==4.50.3\ntrl==0.15.2\n");
  box.write("p/rl.py", "import trl\nconfig = trl.GRPOConfig('o', seed=3)\n");
  const std::string out = box.run("migrate p/rl.py --to latest -o -").out;
  CHECK(at(json(out), "beta") == Value(0.04));
  CHECK(out == box.run("migrate p/rl.py --to latest -o - --from pinned").out);
}

TEST_CASE("show, list and diff read a config as its pins do") {
  const Sandbox box;
  write_project(box, "old", "transformers==4.41.2\n");
  write_project(box, "new", "transformers==5.3.0\n");
  CHECK(contains(box.run("show old/conf/run.yaml --to 5.3").out, "optim: \"adamw_torch\"\n"));
  CHECK(contains(box.run("list old/conf/run.yaml --columns optim --format csv").out,
                 ",adamw_torch,"));
  CHECK(contains(box.run("diff old/conf/run.yaml new/conf/run.yaml").out, "adamw_torch_fused"));
}

}  // namespace trainargs
