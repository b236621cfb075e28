#include "sandbox.h"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "syntax/json/json.h"

namespace trainargs {

namespace fs = std::filesystem;

namespace {

/// tools/test-foreign.sh names a folder whose `trainargs` runs a build for another system.
std::string program_folder() {
  const char* other = std::getenv("TRAINARGS_TEST_FOLDER");
  return other ? other : fs::path(TRAINARGS_PROGRAM).parent_path().string();
}

}  // namespace

Value json(std::string_view text) { return read_inner_json(text); }

std::string file_bytes(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  REQUIRE_MESSAGE(file.good(), path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

std::string project_path(std::string_view relative) {
  return concat(TRAINARGS_SOURCE_ROOT, "/", relative);
}

namespace {

/// Adds each rule that the program has really reported to the file that RULES_SEEN names.
void note_rules_in(std::string_view output) {
  const char* path = std::getenv("RULES_SEEN");
  std::string rules;
  for (const std::string_view lead : {"error[", "warning[", "note[", R"("rule": ")"}) {
    for (std::size_t at = output.find(lead); path && at != std::string_view::npos;
         at = output.find(lead, at)) {
      at += lead.size();
      rules += concat(output.substr(at, output.find_first_of("]\"", at) - at), "\n");
    }
  }
  if (!rules.empty()) std::ofstream(path, std::ios::app) << rules;
}

}  // namespace

Sandbox::Sandbox() : root_(fs::temp_directory_path() / "trainargs-test-XXXXXX") {
  REQUIRE(mkdtemp(root_.data()) != nullptr);
  fs::create_directory(root_ + "/work");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Sandbox::path(std::string_view name) const { return concat(root_, "/work/", name); }

void Sandbox::write(std::string_view name, std::string_view bytes) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Sandbox::read(std::string_view name) const { return file_bytes(path(name)); }

bool Sandbox::exists(std::string_view name) const {
  return fs::exists(fs::symlink_status(path(name)));
}

Outcome Sandbox::run(std::string_view arguments) const {
  return shell(concat("trainargs ", arguments));
}

Outcome Sandbox::shell(std::string_view script) const {
  const std::string command = concat("cd '", path(""), "' && PATH='", program_folder(),
                                     "':$PATH && (\n", script, "\n) </dev/null >../out 2>../err");
  const int status = std::system(command.c_str());
  Outcome outcome{WEXITSTATUS(status), file_bytes(root_ + "/out"), file_bytes(root_ + "/err")};
  if (!contains(script, "explain")) note_rules_in(outcome.out + outcome.err);
  return outcome;
}

}  // namespace trainargs
