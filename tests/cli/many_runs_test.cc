// `diff` on more runs than a grid has room for.
#include <algorithm>
#include <random>

#include "fixtures.h"
#include "report/table.h"

namespace trainargs {
namespace {

void add_run(const Sandbox& box, int number, std::string_view members) {
  box.write(run_name(number) + "/training_args.json", concat("{", members, "}"));
}

std::string diff_text(const Sandbox& box, std::size_t width, std::string_view flags = "") {
  return box
      .shell(concat("COLUMNS=", std::to_string(width), " trainargs diff store --to 5.3 ", flags))
      .out;
}

}  // namespace

TEST_CASE("a few runs with many differences get a row for each setting") {
  const Sandbox box;
  for (int run = 0; run < 3; ++run) {
    const std::string n = std::to_string(run + 1);
    add_run(
        box, run,
        concat(R"("per_device_train_batch_size": )", n, R"(, "gradient_accumulation_steps": )", n));
  }
  CHECK(diff_text(box, 60) ==
        "setting                      run-1000  run-1001  run-1002\n"
        "per_device_train_batch_size  1         2         3\n"
        "gradient_accumulation_steps  1         2         3\n"
        "2 differences, as of Transformers 5.3\n");
}

TEST_CASE("many runs get each setting's commonest values, and what sets one run apart") {
  const Sandbox box;
  for (int run = 0; run < 30; ++run) {
    add_run(box, run,
            concat(R"("seed": )", std::to_string(run), R"(, "gradient_accumulation_steps": )",
                   run % 3 == 0 ? "2" : "4", R"(, "a_rather_long_name_for_a_rank": )",
                   run % 2 == 0 ? "8" : "8.0",
                   run == 7 ? R"(, "bf16": true, "flavour_of_the_month": "mint")" : "",
                   run < 2 ? R"(, "lora_r": 8)" : ""));
  }
  CHECK(diff_text(box, 70) ==
        "setting                      values (in how many of the 30 runs)\n"
        "seed                         0 (1), 1 (1), 2 (1), 3 (1), 26 more\n"
        "gradient_accumulation_steps  4 (20), 2 (10)\n"
        "\n"
        "alike in the runs that have them\n"
        "run-1000 and run-1001: lora_r=8\n"
        "\n"
        "where one run differs from all others\n"
        "run-1007: bf16=true, flavour_of_the_month=\"mint\"\n"
        "\n"
        "`trainargs list --columns A,B` shows settings run by run.\n"
        "5 differences, as of Transformers 5.3\n");
  CHECK(split(diff_text(box, 70, "-v"), "\n").size() == 32);
}

TEST_CASE("diff's JSON has every value of a large store, and its text fits") {
  constexpr int kRuns = 40;
  const Sandbox box;
  std::mt19937 random(7);
  Mapping wanted;
  for (int run = 0; run < kRuns; ++run) {
    Mapping own{{"seed", 1}};
    for (int i = 0; i < 4; ++i)
      set_member(own, concat("own_key_", std::to_string(random() % 30)),
                 static_cast<int>(random() % 3));
    for (const Entry& entry : std::span(own).subspan(1)) {
      if (!find_entry(wanted, entry.key)) wanted.push_back({entry.key, List(kRuns)});
      std::ranges::find(wanted, entry.key, &Entry::key)
          ->value.list()
          ->at(static_cast<std::size_t>(run)) = entry.value;
    }
    box.write(run_name(run) + "/training_args.json", json_line(own));
  }
  const std::string printed = box.run("diff store --format json").out;
  const Value report = json(printed);
  CHECK(printed == json_document(report));
  Mapping found;
  for (const Value& row : items(report, "differences"))
    found.push_back({std::string(at(row, "key").text()), at(row, "values")});
  CHECK(Value(found) == Value(wanted));
  for (const std::size_t width : {60U, 80U, 200U}) {
    const std::string text = diff_text(box, width);
    for (const Entry& entry : wanted) CHECK(contains(text, entry.key));
    for (const std::string_view line : split(text, "\n")) CHECK(display_width(line) <= width);
  }
}

TEST_CASE("a store that is read twice is compared on its newest release, on any threads") {
  const Sandbox box;
  fill_store(box, 40);
  box.write("store/z/training_args.bin", checkpoint("whisper-seq2seq-4.57"));
  const std::string one = box.run("diff store --format json -j 1").out;
  CHECK(at(json(one), "release") == Value("4.57"));
  CHECK(box.run("diff store --format json -j 4").out == one);
  // A pipe can be read only once, and a run may be named again.
  const Outcome more = box.shell(
      "cat store/z/training_args.bin | trainargs diff store store/run-1000 - --format json");
  CHECK(more.err.empty());
  CHECK(items(json(more.out), "runs").size() == 43);
}

}  // namespace trainargs
