#include "fixtures.h"
#include "report/table.h"

namespace trainargs {
namespace {

void add_runs(const Sandbox& box, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names)
    box.write(concat("store/", name, "/training_args.bin"), checkpoint(name));
}

List listed(const Sandbox& box, std::string_view arguments) {
  return items(json(box.run(concat("list --format json ", arguments)).out), "runs");
}

}  // namespace

TEST_CASE("list has a row for each run") {
  const Sandbox box;
  add_runs(box, {"llama-fsdp-4.49", "token-4.36", "trl-sft-4.46"});
  const Outcome run = box.shell("unset COLUMNS; trainargs list store --columns seed");
  CHECK(run.exit_code == 0);
  CHECK(run.err.empty());
  CHECK(run.out ==
        "run              class              release       batch  secret  seed\n"
        "llama-fsdp-4.49  TrainingArguments  4.47 to 4.49  64     no      42\n"
        "token-4.36       TrainingArguments  4.36 to 4.37  8      YES     42\n"
        "trl-sft-4.46     SFTConfig          4.46          8      no      42\n"
        "3 runs, 1 with a secret\n");
  CHECK(listed(box, "store --columns hub_token")[1] == json(R"({
    "path": "store/token-4.36/training_args.bin",
    "class": "transformers.training_args.TrainingArguments", "releases": ["4.36", "4.37"],
    "devices": 1, "effective_batch_size": 8, "secret": true,
    "settings": {"hub_token": "<withheld>"}, "error": null})"));
}

TEST_CASE("a store lists the same without its pickles") {
  const Sandbox box;
  add_runs(box, {"bert-4.36", "deepspeed-4.51", "llama-fsdp-4.49", "trl-dpo-4.46"});
  const std::string command =
      "trainargs list --columns learning_rate,optim,beta --format csv | cut -d, -f2-";
  const std::string before = box.shell(command).out;
  REQUIRE(split(before, "\n").size() == 5);
  REQUIRE(box.shell("trainargs migrate store && rm store/*/*.bin").exit_code == 0);
  CHECK(box.shell(command).out == before);
}

TEST_CASE("a column takes a field's old or new name, a default and a member") {
  const Sandbox box;
  add_runs(box, {"bert-4.36", "deepspeed-4.51"});
  box.write("a.yaml",
            "output_dir: o\nmax_steps: 9\nlearning_rate: 0.1\nwarmup_ratio: 0.1\nlora_r: 8\n");
  const List runs = listed(box,
                           "store a.yaml --columns eval_strategy,evaluation_strategy --columns "
                           "deepspeed.gradient_accumulation_steps,lora_r,seed,warmup_ratio");
  CHECK(at(runs[0], "settings.eval_strategy") == Value("epoch"));
  CHECK(at(runs[1], "settings.evaluation_strategy") == Value("no"));
  CHECK(*at(runs[1], "settings").find("deepspeed.gradient_accumulation_steps") == Value(4));
  CHECK(at(runs[2], "settings.lora_r") == Value(8));
  CHECK(at(runs[2], "settings.seed") == Value(42));
  CHECK(at(runs[2], "settings.warmup_ratio") == Value(0.1));
  CHECK(at(listed(box, "a.yaml --to latest --columns warmup_steps")[0], "settings.warmup_steps") ==
        Value(0.1));
  CHECK(box.run("list a.yaml --columns lerning_rate").err ==
        "warning: no run sets `lerning_rate`; did you mean `learning_rate`?\n");
}

TEST_CASE("an unreadable run keeps its row, and fails the command") {
  const Sandbox box;
  add_runs(box, {"bert-4.36"});
  box.write("store/cut/training_args.bin", checkpoint("token-4.36").substr(0, 900));
  const Outcome run = box.run("list store");
  CHECK(run.exit_code == 1);
  CHECK(contains(run.out, "cut        (truncated-file)   -             -      ?"));
  CHECK(run.out.ends_with("2 runs, 1 unreadable\n"));
  CHECK(contains(run.err, "store/cut/training_args.bin: error[truncated-file]"));
  const Value row = listed(box, "store")[1];
  CHECK(at(row, "error.rule") == Value("truncated-file"));
  CHECK(at(row, "secret").is_null());
  CHECK(contains(box.run("list store --format csv").out, ",,,,,,,,,truncated-file: "));
  CHECK(box.shell("mkdir none; trainargs list none").exit_code == 1);
}

TEST_CASE("list fits every width, and says what had no room") {
  const Sandbox box;
  add_runs(box, {"sentence-transformers-4.46", "whisper-seq2seq-4.57"});
  box.write(
      "store/\u5B9F\u9A13-with-a-rather-long-name-\u5B9F\u9A13/training_args.json",
      "{\"run_name\": \"\u5B9F\u9A13\u5B9F\u9A13\u5B9F\u9A13\u5B9F\u9A13\u5B9F\u9A13\u5B9F\"}");
  for (std::size_t width = 20; width < 150; width += 7) {
    for (const char* flags : {"", " --columns run_name,lr_scheduler_type"}) {
      const Outcome run =
          box.shell(concat("COLUMNS=", std::to_string(width), " trainargs list store", flags));
      CAPTURE(run.out);
      CHECK(split(run.out, "\n").size() == 5);
      for (const std::string_view line : split(run.out, "\n")) CHECK(display_width(line) <= width);
    }
  }
  CHECK(box.shell("COLUMNS=80 trainargs list store --columns run_name,seed,optim").err ==
        "warning: no room for 1 column; -v prints all\n");
  CHECK(contains(box.shell("COLUMNS=40 trainargs list store -v").out, "  max_steps\n"));
}

TEST_CASE("a cell stays text in a spreadsheet") {
  const Sandbox box;
  const auto cell = [&](std::string_view value) {
    box.write("training_args.json", concat(R"({"seed": 1, "note": )", value, "}"));
    const std::string out = box.run("list --columns note --format csv").out;
    const std::string head =
        "path,class,release,devices,effective_batch_size,secret,note,error\ntraining_args.json,,,,,"
        "false,";
    REQUIRE(out.starts_with(head));
    return out.substr(head.size(), out.size() - head.size() - 2);
  };
  CHECK(cell(R"("=1+1")") == "'=1+1");
  CHECK(cell(R"(" @SUM")") == "' @SUM");
  CHECK(cell(R"("-x")") == "'-x");
  CHECK(cell(R"("007")") == "'007");
  CHECK(cell(R"("2024-01-02")") == "'2024-01-02");
  CHECK(cell(R"("'a")") == "''a");
  CHECK(cell(R"("a;=1")") == R"("a;'=1")");
  CHECK(cell(R"("\t=1\r\n")") == R"(\u0009=1\u000d\u000a)");
  CHECK(cell(R"("a,\"b\"")") == R"("a,""b""")");
  CHECK(cell("-1") == "-1");
  CHECK(cell("[1, 2]") == R"("[1, 2]")");
  CHECK(cell(R"("plain")") == "plain");
}

TEST_CASE("no table carries a control character, or a secret of any run") {
  const Sandbox box;
  box.write("store/a/training_args.json", R"({"seed": 1, "note": "see Zq8xW3rT5yU1 there"})");
  box.write("store/b/training_args.json", R"({"seed": 2, "db_password": "Zq8xW3rT5yU1"})");
  box.write("store/c\x1b[2J/training_args.json", R"({"seed": 3, "note": "\u001b[2J\u202e"})");
  for (const char* command :
       {"list --columns note", "list --columns note --format csv",
        "list --columns note --format json", "diff", "diff -v", "diff --format json"}) {
    for (const char* width : {"30", "70", "200"}) {
      const std::string out =
          box.shell(concat("COLUMNS=", width, " trainargs ", command, " store")).out;
      CAPTURE(out);
      CHECK(!out.empty());
      for (const char* part : {"Zq8x", "5yU1", "\x1b", "\xE2\x80\xAE"})
        CHECK_FALSE(contains(out, part));
    }
  }
}

TEST_CASE("a text is cut between characters, and a token before it is cut") {
  CHECK(cut_to("abcdefghij", 7) == "ab...ij");
  CHECK(cut_to("\u5B9F\u9A13\u5B9F\u9A13\u5B9F\u9A13", 9) == "\u5B9F...\u5B9F\u9A13");
  CHECK(display_width("e\u0301") == 1);
  CHECK_FALSE(contains(cut_to(concat("hf", "_QwErTyUiOpAsDfGhJkLzXcVbNmQwErTyUi"), 30), "QwEr"));
}

}  // namespace trainargs
