#include "syntax/encoding.h"

#include "../support/reading.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

TEST_CASE("a script whose lines end in CR alone is refused, as a shell would not run it") {
  ReadResult("a.sh", "#!/bin/bash\rpython t.py --seed 1\r")
      .check_refused(Rule::syntax_error, "carriage return");
  CHECK(ReadResult("a.sh", "python t.py --seed 1\r\n").document);
  CHECK(ReadResult("a.sh", "printf 'a\rb'\npython t.py --seed 1\n").document);
}

TEST_CASE("text reads in each Unicode encoding, and is saved again as it was") {
  const std::string text = "{\"a\": \"\u00e9\U0001f917\",\r\n \"b\": 12}\r\n";
  for (const Encoding encoding :
       {Encoding{1, false, false}, Encoding{1, false, true}, Encoding{2, false, true},
        Encoding{2, true, true}, Encoding{4, false, true}, Encoding{4, true, true}}) {
    const std::string bytes = encode_text(text, encoding);
    for (const std::string_view name : {"a.json", "a.yaml", "a.bin"}) {
      const ReadResult file(name, bytes);
      CHECK(file.at("a") == "\u00e9\U0001f917");
      CHECK(file.source_of("b") == "12");
      CHECK(encode_text(file.sources[0].text, file.sources[0].encoding) == bytes);
    }
  }
}

TEST_CASE("UTF-16 as Windows writes it") {
  CHECK(ReadResult("a.json", "\xFF\xFE\"\0\x3E\xD8\x17\xDD\"\0"sv).root() == "\U0001f917");
  const ReadResult unmarked("a.json", "{\0}\0"sv);
  unmarked.check_refused(Rule::syntax_error, "NUL byte");
  ReadResult("a.json", "\xFF\xFE{\0}"sv).check_refused(Rule::truncated_file, "inside a character");
  ReadResult("a.json", "\xFF\xFE\x3E\xD8\"\0"sv).check_refused(Rule::corrupt_file, "UTF-16");
}

TEST_CASE("no reader lets through a surrogate that would not read back as JSON") {
  ReadResult("a.yaml", "\xFE\xFF\0a\xDB\x20"sv).check_refused(Rule::corrupt_file, "UTF-16");
  ReadResult("a.yaml", "a\xED\xA0\x80").check_refused(Rule::syntax_error, "UTF-8");
  ReadResult("a.bin", pickled_member(pickled("\xED\xA0\x80"))).check_refused(Rule::corrupt_file);
  ReadResult("a.bin", pickled_member("V\\ud800\n")).check_refused(Rule::corrupt_file);
  const ReadResult path("a.bin", pickled_member("Vcaf\\udce9\n"));
  CHECK(path.line("x") == R"("caf\udce9")");
  CHECK(json(path.line()) == path.root());
  constexpr std::string_view kMixed = R"("\udce9\udc80\\udce9\ud83d\ude00\udcff")";
  CHECK(json(kMixed) == "\xED\xB3\xA9\xED\xB2\x80\\udce9\U0001F600\xED\xB3\xBF");
}

TEST_CASE("positions count characters, and each kind of line end once") {
  Locator locator("a\r\nb\rc\n\u00e9\u00e9x");
  CHECK(locator.locate(3).line == 2);
  CHECK(locator.locate(5).line == 3);
  CHECK(locator.locate(11).line == 4);
  CHECK(locator.locate(11).column == 3);
  CHECK(locator.locate(0).line == 1);
}

}  // namespace
}  // namespace trainargs
