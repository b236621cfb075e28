// Runs the examples of the README and the docs. In a `console` block, a line that starts with "$ "
// is a command, and the lines after it are its output, in which "..." stands for any lines.
#include <filesystem>

#include "fixtures.h"

namespace trainargs {
namespace {

struct Example {
  std::string command;
  std::vector<std::string> output;
};

std::vector<Example> examples_in(std::string_view page) {
  std::vector<Example> examples;
  bool inside = false;
  for (const std::string_view line : split(page, "\n")) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({std::string(line.substr(2)), {}});
    } else if (inside && examples.back().command.ends_with('\\')) {
      examples.back().command += concat("\n", line);
    } else if (inside) {
      examples.back().output.emplace_back(line);
    }
  }
  return examples;
}

bool matches(std::span<const std::string> wanted, std::span<const std::string_view> lines) {
  if (wanted.empty()) return lines.empty();
  if (trim(wanted[0]) == "...") {
    return matches(wanted.subspan(1), lines) ||
           (!lines.empty() && matches(wanted, lines.subspan(1)));
  }
  return !lines.empty() && wanted[0] == lines[0] && matches(wanted.subspan(1), lines.subspan(1));
}

}  // namespace

TEST_CASE("the examples in the docs print what they show") {
  std::vector<std::string> pages{project_path("README.md")};
  for (const auto& page : std::filesystem::directory_iterator(project_path("docs")))
    pages.push_back(page.path());
  std::size_t count = 0;
  for (const std::string& page : pages) {
    const Sandbox box;
    REQUIRE(box.shell(concat("cp -r '", project_path("testdata"),
                             "' .; ln -s $(command -v trainargs) trainargs"))
                .exit_code == 0);
    for (const Example& example : examples_in(file_bytes(page))) {
      const std::string printed = box.shell(concat("exec 2>&1; ", example.command)).out;
      CHECK_MESSAGE(matches(example.output, split(printed, "\n")), page, ": ", example.command,
                    "\n", printed);
      ++count;
    }
  }
  CHECK(count > 5);
}

}  // namespace trainargs
