#include "checking.h"

#include <vector>

namespace trainargs {
namespace {

std::string target_of(const Case& item) {
  return item.release.empty() ? "" : concat("--to ", item.release);
}

}  // namespace

std::string findings_in(const Sandbox& box, std::string_view arguments) {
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
    }
  }
  CHECK(outcome.exit_code == (failed ? 1 : 0));
  return join(lines, "; ");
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
    CHECK(findings_of(name, item.text, target_of(item)) == item.findings);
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
    CHECK(findings_in(box, concat(target_of(item), " -- --output_dir out ", item.text)) ==
          item.findings);
  }
}

}  // namespace trainargs
