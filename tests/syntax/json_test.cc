#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>

#include "../support/reading.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

ReadResult json_file(std::string_view text) { return {"a.json", text}; }

TEST_CASE("JSON reads under the .bin name, also when it was encoded twice") {
  CHECK(ReadResult("training_args.bin", "\n{\"seed\": 1}").at("seed") == 1);
  CHECK(ReadResult("training_args.bin", R"("{\"seed\": 1}")").at("seed") == 1);
}

TEST_CASE("JSON numbers read as in Python") {
  CHECK(json_file("[3, 3.0, -0, -0.0, 0e100, 1E2, 0.00005, 1e-007]").line() ==
        "[3, 3.0, 0, -0.0, 0.0, 100.0, 5e-05, 1e-07]");
  CHECK(json_file("[NaN, Infinity, -Infinity]").line() == "[NaN, Infinity, -Infinity]");
  CHECK(json_file("[1e400, 1e-400, 1e-99999999999999]").line() == "[Infinity, 0.0, 0.0]");
  CHECK(json_file(repeated("9", 400)).line() == repeated("9", 400));
  CHECK(json_file(R"(["12\"34\\", 56])").line() == R"(["12\"34\\", 56])");
}

TEST_CASE("what Python refuses is no JSON number") {
  for (const std::string_view number : {"NaN.5", "-NaN", "Inf", "Infinity.0", "NaNe1", "nan", "01",
                                        "+1", ".5", "1.", "1e", "1_0", "0x1"}) {
    CAPTURE(number);
    json_file(concat("[", number, "]")).check_refused(Rule::syntax_error, "JSON");
  }
}

TEST_CASE("floats are spelled as Python's repr spells them") {
  for (const char* text : {"0.0", "-0.0", "0.1", "0.0001", "9.999e-05", "5e-05", "1e-08", "6552.0",
                           "0.30000000000000004", "1000000000000000.0", "9999999999999998.0",
                           "1e+16", "1.5e+16", "1e+22", "1e+23", "1e+100", "5e-324",
                           "2.2250738585072014e-308", "1.7976931348623157e+308"}) {
    CHECK(float_text(std::strtod(text, nullptr)) == text);
  }
}

TEST_CASE("any float reads back bit for bit, in Python's form") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 20'000; ++i) {
    // Random bits are seldom of an everyday size, so half of the draws are brought near 1.
    auto number = std::bit_cast<double>(random());
    int exponent = 0;
    if (i % 2 == 0) number = std::ldexp(std::frexp(number, &exponent), i % 160 - 80);
    if (!std::isfinite(number)) continue;
    const std::string text = float_text(number);
    CAPTURE(text);
    const Value again = json(text);
    REQUIRE(again.real());
    CHECK(std::bit_cast<std::uint64_t>(*again.real()) == std::bit_cast<std::uint64_t>(number));
    CHECK(contains(text, "e") == (std::abs(number) < 1e-4 || std::abs(number) >= 1e16));
  }
}

TEST_CASE("strings keep every character, and control characters are written as escapes") {
  CHECK(json_file(R"("\ud83e\udd17\/")").root() == "\U0001f917/");
  CHECK(json_file(R"("a\u0000\u001b\u202e\t")").line() == R"("a\u0000\u001b\u202e\t")");
}

TEST_CASE("a document is indented by two spaces and ends with a newline") {
  CHECK(json_document(json(R"({"a": [1, {}], "b": []})")) ==
        "{\n  \"a\": [\n    1,\n    {}\n  ],\n  \"b\": []\n}\n");
  CHECK(json_document(json("NaN"), true) == "\"NaN\"\n");
}

TEST_CASE("of duplicate JSON keys the last wins, in the first one's place") {
  const ReadResult file = json_file("{\"n\": {\"a\": 1, \"b\": 2,\n \"a\": 3}}");
  CHECK(file.line("n") == R"({"a": 3, "b": 2})");
  CHECK(file.findings.mentions(Rule::duplicate_key, "n.a"));
  CHECK(file.findings.count(Severity::warning) == 1);
  CHECK(json_file(R"({"a": 1, "a": 1})").findings.count(Severity::note) == 1);
}

TEST_CASE("every JSON value and key knows its place") {
  const ReadResult file =
      json_file(R"({ "a" : -1.25e3 , "b":"x\"y", "c": [ 1, null ], "d": {"e":NaN}, "f": true})");
  CHECK(file.source_of("a") == "-1.25e3");
  CHECK(file.source_of("b") == R"("x\"y")");
  CHECK(file.source_of("c") == "[ 1, null ]");
  CHECK(file.source_of("d") == R"({"e":NaN})");
  CHECK(file.source_of("d.e") == "NaN");
  CHECK(file.source_of("f") == "true");
  for (const Entry& entry : *file.root().mapping()) {
    CHECK(text_at(file.sources, entry.key_span) == entry.key);
  }
}

TEST_CASE("a JSON syntax error has a cause and a place") {
  const auto refused = [](std::string_view text, std::string_view words, std::string_view place) {
    const ReadResult file = json_file(text);
    file.check_refused(Rule::syntax_error, words);
    CHECK(file.position() == place);
  };
  refused("{\"a\": 1,\n}", "trailing comma", "1:8");
  refused("[1,]", "trailing comma", "1:3");
  refused("{\r\n// why\r\n}", "no comments", "2:1");
  refused("{'a': 1}", "double quotes", "1:2");
  refused("{\"\u00e9\": True}", "true, false and null", "1:7");
  refused("{\"a\": None}", "true, false and null", "1:7");
  refused("{\"a\": 1\n \"b\": 2}", "comma", "2:2");
  refused("{\"a\": 1", "ends early", "1:8");
  refused("{} 1", "followed", "1:4");
  refused("{} {}", "several JSON documents", "1:4");
  refused("{}\0{"sv, "NUL", "1:3");
  refused("{\"a\": \"caf\xE9\"}", "not valid UTF-8", "1:11");
  refused("\"\xC0\xAF\"", "not valid UTF-8", "1:2");
}

}  // namespace
}  // namespace trainargs
