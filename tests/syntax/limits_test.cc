#include "base/limits.h"

#include "../support/reading.h"

namespace trainargs {
namespace {

void check_over(std::string_view name, std::string_view bytes, std::string_view words) {
  ReadResult(name, bytes).check_refused(Rule::limit_exceeded, words);
}

std::string nested(std::size_t depth) { return repeated("[", depth) + repeated("]", depth); }

TEST_CASE("each kind of file has a largest size") {
  check_over("a.bin", repeated("(", limits::kFileBytes + 1), "32 MiB");
  check_over("a.json", repeated(" ", limits::kTextBytes + 1), "8 MiB");
  check_over("a.yaml", repeated("#", limits::kYamlBytes + 1), "size of the YAML");
  check_over("a.sh", repeated("#", limits::kScriptBytes + 1), "size of the script");
  CHECK(ReadResult("a.yaml", repeated("#", limits::kYamlBytes)).document);
}

TEST_CASE("nesting is read up to the limit and no further") {
  for (const std::string_view name : {"a.json", "a.yaml"}) {
    CHECK(ReadResult(name, nested(limits::kDepth)).line() == nested(limits::kDepth));
    check_over(name, nested(limits::kDepth + 1), "depth");
    CHECK(!ReadResult(name, repeated("[", limits::kYamlBytes)).document);
  }
  CHECK(ReadResult("a.bin", pickled_member("N" + repeated("\x85", limits::kDepth - 1))).document);
  check_over("a.bin", pickled_member("N" + repeated("\x85", limits::kDepth)), "depth");
  check_over("a.yaml", repeated("- ", 1000), "depth");
}

TEST_CASE("an alias adds its depth to that of its place") {
  const std::string inside = concat(repeated("[", 40), "*a", repeated("]", 40));
  check_over("a.yaml", concat("a: &a ", nested(24), "\nb: ", inside), "depth");
  CHECK(ReadResult("a.yaml", concat("a: &a ", nested(23), "\nb: ", inside)).document);
}

TEST_CASE("YAML aliases count each time that they are used") {
  std::string text = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 40; ++level) {
    const std::string below = concat("*a", std::to_string(level - 1));
    const std::string name = concat("a", std::to_string(level));
    text += concat(name, ": &", name, " [", below, ", ", below, "]\n");
  }
  check_over("a.yaml", text, "number of values");
  check_over("a.yaml", concat("- &a ", repeated("x", 100'000), repeated("\n- *a", 100)),
             "size of the text");
}

TEST_CASE("shared objects of a pickle count each time that they are used") {
  const auto copies = [](std::string_view opcodes, std::size_t count) {
    return pickled_member(concat("(", opcodes, repeated("2", count), "l"));
  };
  check_over("a.bin", pickled_member("N" + repeated("2\x86", 40)), "number of values");
  check_over("a.bin", copies(pickled(repeated("x", 100'000)), 100), "size of the text");
  // What is left out costs time and memory too.
  check_over("a.bin", copies(concat("cm\n", repeated("X", 190), "\n"), 50'000), "size of the text");
  check_over("a.bin", copies(concat("()", repeated("2", 9'999), "d"), 100), "number of values");
}

TEST_CASE("an attribute that really is too large is left out and reported") {
  const auto integers = [](std::size_t count) {
    return concat("(", repeated("K\x07", count), "l");
  };
  for (const std::string& large :
       {integers(limits::kExpandedValues), integers(limits::kExpandedValues - 5),
        pickled(repeated("x", limits::kExpandedTextBytes + 1))}) {
    const Sandbox box;
    box.write("a.bin", concat("\x80\x02", "cargparse\nNamespace\n)\x81}(", pickled("ids"), large,
                              pickled("sizes"), integers(9), "ub."));
    const Outcome run = box.run("migrate a.bin -o -");
    CHECK(run.exit_code == 0);
    CHECK(json(run.out) == json(R"({"sizes": [7, 7, 7, 7, 7, 7, 7, 7, 7]})"));
    CHECK(contains(run.err, "`ids` is left out"));
  }
}

TEST_CASE("the pickle machine has limits of its own") {
  const std::size_t over = limits::kPickleObjects + 1;
  check_over("a.bin", pickled_member(repeated("N0", over)), "number of objects");
  check_over("a.bin", pickled_member("N" + repeated("2", over)), "stack");
  check_over("a.bin", pickled_member(repeated("(", over)), "stack");
  check_over("a.bin", pickled_member("Nr\xFF\xFF\xFF\xFF"), "memo index");
  ReadResult("a.bin", pickled_member("\x8D" + repeated("\xFF", 8)))
      .check_refused(Rule::truncated_file);
}

TEST_CASE("an archive is refused before it is inflated or walked to its end") {
  check_over("a.bin", zip_of("a/data.pkl", repeated("N", limits::kFileBytes + 1)), "inflated");
  check_over("a.bin", zip_of("a/other", "x", limits::kZipEntries + 1), "zip entries");
}

TEST_CASE("JSON counts its values") {
  check_over("a.json", concat("[", repeated("0,", limits::kExpandedValues), "0]"), "values");
}

TEST_CASE("findings of one kind are bounded in number and length") {
  const std::string key = repeated("k", 10'000);
  for (const std::string_view item : {R"({"a": 1, "a": 2},)", R"({"password": "abc"},)"}) {
    const ReadResult file("a.json", concat("{\"", key, "\": [", repeated(item, 2000), "0]}"));
    REQUIRE(file.findings.all().size() == 1000);
    CHECK(file.findings.all().back().key.size() < 200);
    CHECK(!contains(file.line(), "abc"));
  }
}

}  // namespace
}  // namespace trainargs
