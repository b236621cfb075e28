#include "base/system/glob.h"

#include <doctest/doctest.h>
#include <fnmatch.h>

#include <random>
#include <string>
#include <vector>

namespace trainargs {

TEST_SUITE_BEGIN("system");

TEST_CASE("a pattern matches as it does for the C library") {
  const std::vector<std::string> parts{"a",
                                       "b",
                                       "1",
                                       "/",
                                       "*",
                                       "*",
                                       "?",
                                       "\\*",
                                       "[ab]",
                                       "[!a]",
                                       "[^/]",
                                       "[a-c]",
                                       "[]a]",
                                       "[a-]",
                                       "[\\]]",
                                       "[[:digit:]b]",
                                       "[![:alpha:]]",
                                       "[[:punct:]]",
                                       "]"};
  const std::string letters = "aab1/*]-";
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases in every run
  int matches = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string glob;
    std::string path;
    for (auto left = random() % 5; left > 0; --left) glob += parts[random() % parts.size()];
    for (auto left = random() % 6; left > 0; --left) path += letters[random() % letters.size()];
    const bool expected = ::fnmatch(glob.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
    matches += expected ? 1 : 0;
    REQUIRE_MESSAGE(glob_matches(glob, path) == expected, glob, " on ", path);
  }
  CHECK(matches > 1000);
}

TEST_CASE("a bracket that is never closed is a character, and a last backslash matches nothing") {
  CHECK(glob_matches("run[1", "run[1/a"));
  CHECK_FALSE(glob_matches("run[1", "run1"));
  CHECK(glob_matches("[!", "[!"));
  CHECK_FALSE(glob_matches("a\\", "a\\"));
}

TEST_SUITE_END();

}  // namespace trainargs
