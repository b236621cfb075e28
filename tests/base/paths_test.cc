#include "base/system/paths.h"

#include <doctest/doctest.h>

namespace trainargs::os {

TEST_SUITE_BEGIN("system");

TEST_CASE("a root is a slash, and on Windows also a drive or a share") {
  using enum PathStyle;
  CHECK(root_length("/a/b", posix) == 1);
  CHECK(root_length("//a/b/c", posix) == 1);
  CHECK(root_length("C:/a", posix) == 0);
  CHECK(root_length("C:/a", windows) == 3);
  CHECK(root_length("C:a", windows) == 0);
  CHECK(root_length("", windows) == 0);
  CHECK(root_length("/a", windows) == 1);
  CHECK(root_length("//server/share/a", windows) == 15);
  CHECK(root_length("//server/share", windows) == 14);
  CHECK(root_length("//", windows) == 2);
}

TEST_CASE("a backslash separates folders only on Windows") {
  CHECK(own_spelling("a\\b", PathStyle::windows) == "a/b");
  CHECK(own_spelling("a\\b", PathStyle::posix) == "a\\b");
}

TEST_SUITE_END();

}  // namespace trainargs::os
