// A fix changes the text that it must, and no other.
#include "../support/checking.h"

namespace trainargs {

TEST_CASE("comments, quoting, order and a missing final newline survive") {
  CHECK(fixed("a.yaml",
              "# run\n'evaluation_strategy':   'epoch'  # often\n\nlearning_rate: 7e-6 # low\n"
              "save_strategy: no",
              "--to latest") ==
        "# run\n'eval_strategy':   'epoch'  # often\n\nlearning_rate: 7.0e-6 # low\n"
        "save_strategy: \"no\"");
}

TEST_CASE("CRLF survives") {
  CHECK(fixed("a.yaml", "bf16: true\r\nno_cuda: false\r\nsave_strategy: no\r\n", "--to 4.57") ==
        "bf16: true\r\nno_cuda: false\r\nsave_strategy: \"no\"\r\n");
  CHECK(fixed("a.yaml", "bf16: true\r\njit_mode_eval: false\r\nseed: 1\r\n", "--to 5.17") ==
        "bf16: true\r\nseed: 1\r\n");
}

TEST_CASE("UTF-16 survives") {
  const auto wide = [](std::string_view ascii) {
    std::string bytes = "\xFF\xFE";
    for (const char c : ascii) bytes += {c, '\0'};
    return bytes;
  };
  CHECK(fixed("training_args.yaml", wide("save_strategy: no\r\n")) ==
        wide("save_strategy: \"no\"\r\n"));
}

TEST_CASE("removed members leave valid JSON") {
  const auto without = [](std::string_view text) {
    return fixed("training_args.json", text, "--to 5.17");
  };
  CHECK(without(R"({"past_index": -1, "seed": 1})") == R"({"seed": 1})");
  CHECK(without("{\n  \"seed\": 1,\n  \"past_index\": -1\n}\n") == "{\n  \"seed\": 1\n}\n");
  CHECK(without(R"({"seed": 1, "past_index": -1, "jit_mode_eval": false})") == R"({"seed": 1})");
}

TEST_CASE("a fix that changes the run needs --unsafe-fixes") {
  CHECK(fixed("training_args.yaml", "bf16: 'false'\n") == "bf16: 'false'\n");
  CHECK(fixed("training_args.yaml", "bf16: 'false'\n", "--unsafe-fixes") == "bf16: false\n");
}

TEST_CASE("a fix that only some releases take needs a target") {
  CHECK(fixed("training_args.yaml", "warmup_ratio: 0.1\n") == "warmup_ratio: 0.1\n");
  CHECK(fixed("training_args.yaml", "warmup_ratio: 0.1\n", "--to 5.17") == "warmup_steps: 0.1\n");
  CHECK(fixed("training_args.yaml", "warmup_ratio: 1.0\n", "--to 5.17") == "warmup_ratio: 1.0\n");
}

TEST_CASE("one fix may lead to another") {
  CHECK(fixed("training_args.yaml", "evaluation_strategy: no\n", "--to 5.17") ==
        "eval_strategy: \"no\"\n");
}

TEST_CASE("--diff shows the fix and writes nothing") {
  const Sandbox box;
  box.write("training_args.yaml", "seed: 1\nsave_strategy: no\n");
  const Outcome outcome = box.run("check --diff training_args.yaml");
  CHECK(contains(outcome.out, "\n-save_strategy: no\n+save_strategy: \"no\"\n"));
  CHECK(outcome.exit_code == 1);
  CHECK(box.read("training_args.yaml") == "seed: 1\nsave_strategy: no\n");
}

TEST_CASE("flags are renamed and removed in place") {
  CHECK(fixed("run.sh",
              "python train.py \\\n  --evaluation_strategy=\"no\" \\\n  --past_index -1 \\\n"
              "  --seed 1 # why\n",
              "--to 5.17") ==
        "python train.py \\\n  --eval_strategy=\"no\" \\\n  --seed 1 # why\n");
}

}  // namespace trainargs
