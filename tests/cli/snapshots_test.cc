// Whole projects with the whole output of commands on them. A file of testdata/snapshots/
// is a run of parts, each under a line `-- NAME --`: a file of the project, or for
// `-- $ COMMAND --` what the command prints. With UPDATE_SNAPSHOTS=1 the outputs are written anew.
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "../support/sandbox.h"

namespace trainargs {
namespace {

struct Part {
  std::string name;
  std::string text{};
};

std::vector<Part> parts_of(const std::string& path) {
  std::vector<Part> parts(1);  // the first says what the file shows
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("-- ") && line.ends_with(" --")) {
      parts.push_back({line.substr(3, line.size() - 6)});
    } else {
      parts.back().text += line + "\n";
    }
  }
  return parts;
}

std::set<std::string> files_in(std::string_view folder) {
  std::set<std::string> paths;
  for (const auto& file : std::filesystem::directory_iterator(project_path(folder)))
    paths.insert(file.path());
  REQUIRE(!paths.empty());
  return paths;
}

/// Sets the project up, and gives each command's part what it really prints.
std::vector<Part> played(std::vector<Part> parts, const Sandbox& box) {
  box.write(".git/HEAD", "");
  for (Part& part : std::span(parts).subspan(1)) {
    if (!part.name.starts_with("$ ")) {
      box.write(part.name, part.text);
      continue;
    }
    const Outcome run = box.shell(part.name.substr(2));
    part.text = run.out + run.err;
    if (run.exit_code != 0)
      part.text += concat("(exit code ", std::to_string(run.exit_code), ")\n");
  }
  return parts;
}

std::string text_of(const std::vector<Part>& parts) {
  std::string text;
  for (const Part& part : parts)
    text += part.name.empty() ? part.text : concat("-- ", part.name, " --\n", part.text);
  return text;
}

void expect_snapshots(std::string_view prefix) {
  int count = 0;
  for (const std::string& path : files_in("testdata/snapshots")) {
    if (!last_part(path, '/').starts_with(prefix)) continue;
    CAPTURE(path);
    const std::string text = text_of(played(parts_of(path), Sandbox()));
    if (std::getenv("UPDATE_SNAPSHOTS")) std::ofstream(path) << text;
    CHECK(text == file_bytes(path));
    ++count;
  }
  CHECK(count > 0);
}

}  // namespace

TEST_CASE("snapshots of check") { expect_snapshots("check-"); }
TEST_CASE("snapshots of FSDP") { expect_snapshots("fsdp-"); }
TEST_CASE("snapshots that need Git") { expect_snapshots("git-"); }
TEST_CASE("snapshots of migrate") { expect_snapshots("migrate-"); }
TEST_CASE("snapshots of pins") { expect_snapshots("pins-"); }
TEST_CASE("snapshots of upgrade") { expect_snapshots("upgrade-"); }

}  // namespace trainargs
