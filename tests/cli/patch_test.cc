#include "../support/checking.h"
#include "../support/sandbox.h"

namespace trainargs {
namespace {

constexpr std::string_view kOld = "evaluation_strategy: epoch\n";
constexpr std::string_view kNew = "eval_strategy: epoch\n";

TEST_CASE("patch and git take the diff of a file with any name") {
  constexpr std::string_view kRest = "output_dir: o\nbf16: true\nsave_steps: 5\n";
  for (const std::string_view name :
       {"my run.yaml", "a\tb.yaml", "a\"b.yaml", "a\\b.yaml", "größe 1.yaml", "d d/\xFF.yaml"}) {
    for (const std::string_view apply : {"patch -p1", "git apply"}) {
      CAPTURE(name);
      const Sandbox box;
      vouch_for_recipes(box);
      box.write(name, concat(kOld, kRest));
      const Outcome run = box.shell(concat("trainargs check --to 4.57 --diff | ", apply));
      CHECK_MESSAGE(box.read(name) == concat(kNew, kRest), run.out, run.err);
    }
  }
}

TEST_CASE("a patch holds no secret, and applies wherever the secret's line is") {
  const std::vector<std::string_view> lines{"output_dir: o\n", "bf16: true\n",   "seed: 1\n",
                                            "save_steps: 5\n", "max_steps: 9\n", "tf32: true\n"};
  for (std::size_t secret = 0; secret <= lines.size(); ++secret) {
    for (const std::size_t changed : {0U, 3U, 7U}) {
      const auto text = [&](std::string_view line) {
        std::vector<std::string_view> all = lines;
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(secret), "hub_token: Sesame4you2\n");
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(changed), line);
        return join(all, "");
      };
      for (const std::string_view apply : {"patch -p1 --fuzz 0", "git apply --unidiff-zero"}) {
        const Sandbox box;
        vouch_for_recipes(box);
        box.write("a.yaml", text(kOld));
        const Outcome run =
            box.shell(concat("trainargs check --to 4.57 --diff >p; cat p; ", apply, " <p"));
        CHECK_FALSE(contains(run.out + run.err, "Sesame"));
        CHECK_MESSAGE(box.read("a.yaml") == text(kNew), run.out, run.err);
      }
    }
  }
}

TEST_CASE("a patch applies on a line that names a secret but holds none") {
  for (const std::string_view token :
       {"os.environ['HF_TOKEN']", "args.token", "os.getenv('HF_TOKEN', '')", "'<your token>'"}) {
    const auto code = [&](std::string_view key) {
      return concat("import os\nfrom transformers import TrainingArguments\n",
                    "TrainingArguments('o', ", key, "='epoch', hub_token=", token, ")\n");
    };
    const Sandbox box;
    box.write("a.py", code("evaluation_strategy"));
    const Outcome run = box.shell("trainargs check --to 4.57 --diff | git apply");
    CHECK_MESSAGE(box.read("a.py") == code("eval_strategy"), run.out, run.err);
  }
}

}  // namespace
}  // namespace trainargs
