#include "checking.h"

#include <cstdlib>
#include <fstream>
#include <vector>

namespace trainargs {
namespace {

std::string target_of(const Case& item) {
  return item.release.empty() ? "" : concat("--to ", item.release);
}

/// A table's case names only rules and keys. Its places and messages are held against a snapshot.
void expect_as_recorded(std::string_view input, const Value& found) {
  const std::string path = project_path("testdata/snapshots/findings.tsv");
  std::string line = json_line(input);
  for (const std::string_view part : {"line", "column", "message"})
    line += concat("\t", found.find(part) ? json_line(*found.find(part)) : "");
  line += "\n";
  static const std::string kRecorded = file_bytes(path);
  if (std::getenv("UPDATE_SNAPSHOTS")) {
    std::ofstream(path, std::ios::app) << line;
  } else {
    CHECK_MESSAGE(contains(kRecorded, line), "not in findings.tsv: ", line);
  }
}

/// `input` is empty for a test that looks at the messages itself.
std::string findings_for(const Sandbox& box, std::string_view arguments, std::string_view input) {
  const Outcome outcome = box.run(concat("check --format json ", arguments));
  INFO(outcome.err);
  const Value report = json(outcome.out);
  std::vector<std::string> lines;
  bool failed = false;
  for (const Value& file : *report.find("files")->list()) {
    for (const Value& found : *file.find("diagnostics")->list()) {
      const std::string_view severity = found.find("severity")->text();
      const Value* key = found.find("key");
      lines.emplace_back(
          trim(concat(severity, " ", found.find("rule")->text(), " ", key ? key->text() : "")));
      failed = failed || severity == "error";
      if (!input.empty()) expect_as_recorded(input, found);
    }
  }
  CHECK(outcome.exit_code == (failed ? 1 : 0));
  return join(lines, "; ");
}

}  // namespace

std::string findings_in(const Sandbox& box, std::string_view arguments) {
  return findings_for(box, arguments, "");
}

std::string findings_of(std::string_view name, std::string_view text, std::string_view options) {
  const Sandbox box;
  box.write(name, text);
  return findings_in(box, concat(options, " ", name));
}

std::string report_of(std::string_view name, std::string_view text, std::string_view options) {
  const Sandbox box;
  box.write(name, text);
  const Outcome outcome = box.run(concat("check ", options, " ", name));
  return outcome.out + outcome.err;
}

std::string fixed(std::string_view name, std::string_view text, std::string_view options) {
  const Sandbox box;
  box.write(name, text);
  const std::string command = concat("check --fix ", options, " ", name);
  const int exit_code = box.run(command).exit_code;
  std::string once = box.read(name);
  if (once != text) CHECK(exit_code == 1);
  CHECK(box.run(command).exit_code <= 1);
  CHECK(box.read(name) == once);
  return once;
}

void expect_in_file(std::string_view name, std::initializer_list<Case> cases) {
  for (const Case& item : cases) {
    INFO(item.release, " ", item.text);
    const Sandbox box;
    box.write(name, item.text);
    CHECK(findings_for(box, concat(target_of(item), " ", name),
                       concat(item.release, " ", item.text)) == item.findings);
  }
}

void expect_of_arguments(std::initializer_list<Case> cases) {
  for (const Case& item : cases) {
    const std::string text = concat("{output_dir: out, ", item.text, "}\n");
    expect_in_file("training_args.yaml", {{item.release, text, item.findings}});
  }
}

void expect_of_flags(std::initializer_list<Case> cases) {
  const Sandbox box;
  for (const Case& item : cases) {
    INFO(item.release, " ", item.text);
    CHECK(findings_for(box, concat(target_of(item), " -- --output_dir out ", item.text),
                       concat(item.release, " ", item.text)) == item.findings);
  }
}

}  // namespace trainargs
