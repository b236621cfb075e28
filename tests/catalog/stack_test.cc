#include "catalog/stack.h"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <string>

#include "catalog/releases.h"

namespace trainargs {
namespace {

Stack stack(std::string_view text) { return parse_stack(text).stack; }

TEST_SUITE("stack") {
  TEST_CASE("a stack names some libraries and leaves out the rest") {
    const Stack named = stack("4.57,trl=0.24, Accelerate=1.10.1,deepspeed=v0.17");
    CHECK(describe(named) == "Transformers 4.57, TRL 0.24.0, Accelerate 1.10, DeepSpeed 0.17");
    CHECK(spell(named) == "4.57,trl=0.24.0,accelerate=1.10,deepspeed=0.17");
    CHECK_FALSE(named.has(Library::unsloth));
    CHECK_FALSE(stack("ms_swift=3.5").has(Library::transformers));
    CHECK(describe(stack("trl=0.9")) == "TRL 0.9.2 to 0.9.6");
  }

  TEST_CASE("latest is the newest of each library that is not named") {
    const Stack mixed = stack("latest,trl=0.24");
    CHECK(mixed.newest_of(Library::transformers) == kLatest);
    CHECK(mixed.newest_of(Library::accelerate) == newest(Library::accelerate));
    CHECK(describe(Library::trl, mixed[Library::trl]) == "0.24.0");
    CHECK(mixed.names(Library::trl));
    CHECK_FALSE(mixed.names(Library::accelerate));
  }

  TEST_CASE("every version reads back from its spelling") {
    for (const Library library : kAllLibraries) {
      for (const Release version : all_versions(library)) {
        const Stack one = Stack().set(library, ReleaseSet::of(version));
        CHECK_MESSAGE(stack(spell(one)) == one, spell(one));
      }
    }
    for (const Release release : all_releases())
      CHECK(stack(name_of(release)) == Stack::of(release));
  }

  TEST_CASE("a text that is no stack says why") {
    CHECK(parse_stack("4.57,numpy=2.1").fault.starts_with("`numpy` is none of the libraries"));
    CHECK(parse_stack("trl=0.24,trl=0.25").fault == "TRL is named twice");
    CHECK(parse_stack("trl=0.77").fault.starts_with("`0.77` is no release of TRL"));
    for (const char* text : {"", ",", "4", "2.11", "4.99", "4.x", "4x.5", "trl=", "trl=1.-1", "=",
                             "4.99999999999999", "trl==0.1"}) {
      CHECK_MESSAGE(!parse_stack(text).fault.empty(), text);
    }
  }

  TEST_CASE("any text is a fault, or a stack whose spelling reads back") {
    constexpr std::array kPieces{
        "4", "57", "0", "24",   ".",    ".",  ",",    "=",           "trl=", "latest",
        "v", " ",  "-", "4.57", "0.24", "1.", "dev0", "99999999999", "\xff", "accelerate="};
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same texts in every run
    int stacks = 0;
    for (int round = 0; round < 5000; ++round) {
      std::string text;
      for (auto left = random() % 6; left-- > 0;) text += kPieces.at(random() % kPieces.size());
      const ParsedStack parsed = parse_stack(text);
      REQUIRE_MESSAGE(parsed.fault.empty() != parsed.stack.empty(), text);
      if (parsed.stack.empty()) continue;
      ++stacks;
      REQUIRE_MESSAGE(spell(stack(spell(parsed.stack))) == spell(parsed.stack), text);
    }
    CHECK(stacks > 50);
  }

  TEST_CASE("the newest version stands in for one beyond the catalog") {
    const ParsedStack parsed = parse_stack("4.57,trl=90.1");
    CHECK(parsed.beyond_catalog == std::vector{Library::trl});
    CHECK(parsed.stack.newest_of(Library::trl) == newest(Library::trl));
  }

  TEST_CASE("a range of numbers has the versions that it touches") {
    const auto between = [](VersionNumber from, VersionNumber below) {
      return describe(Library::accelerate, versions_between(Library::accelerate, from, below));
    };
    CHECK(between({0, 33, 1}, {1, 1, 0}) == "0.33 to 1.0");
    CHECK(between({1, 1, 0}, {1, 1, 0}).empty());
    CHECK(between({0, 0, 0}, {0, 1, 0}).empty());
  }

  TEST_CASE("a library that is left out may be any version that goes with the rest") {
    const Stack trl = stack("trl=0.24");
    CHECK(requirement(Library::trl, trl[Library::trl].first(), Library::transformers)->specifier ==
          ">=4.56.1");
    CHECK(name_of(trl.possible(Library::transformers).first()) == "4.56");
    CHECK(info(Library::trl, stack("4.46").possible(Library::trl).last()).last == "0.17.0");
    CHECK(Stack().possible(Library::trl) == all_versions(Library::trl));
  }
}

}  // namespace
}  // namespace trainargs
