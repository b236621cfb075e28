#include "migrated.h"

#include <algorithm>
#include <filesystem>

#include "project/configs/config.h"

namespace trainargs {
namespace {

/// Protocol 0, and only what the tests need: strings have no backslash or line end.
std::string pickled(const Value& value) {
  if (value.boolean()) return *value.boolean() ? "I01\n" : "I00\n";
  if (value.integer()) return concat("I", json_line(value), "\n");
  if (value.real()) return concat("F", json_line(value), "\n");
  if (value.string()) return concat("V", value.text(), "\n");
  if (!value.list() && !value.mapping()) return "N";
  std::string items = "(";
  if (value.list()) {
    for (const Value& item : *value.list()) items += pickled(item);
    return items + "l";
  }
  for (const Entry& entry : *value.mapping()) items += pickled(entry.key) + pickled(entry.value);
  return items + "d";
}

}  // namespace

Value Migrated::operator[](std::string_view key) const {
  const Value* value = output.find_path(key);
  return value ? *value : Value("absent");
}

std::string Migrated::action(std::string_view key) const {
  for (const Value& change : *report.find("changes")->list()) {
    if (change.find("key")->text() == key) return std::string(change.find("action")->text());
  }
  return {};
}

std::string Migrated::finding(std::string_view severity_and_rule) const {
  std::string text;
  for (const Value& found : *report.find("diagnostics")->list()) {
    if (concat(found.find("severity")->text(), " ", found.find("rule")->text()) !=
        severity_and_rule) {
      continue;
    }
    const Value* help = found.find("help");
    text += concat(found.find("message")->text(), "\n", help ? help->text() : "", "\n");
  }
  return text;
}

Migrated migrated(const Sandbox& sandbox, std::string_view arguments) {
  const Outcome outcome = sandbox.run(concat("migrate -o - --format json ", arguments));
  REQUIRE_MESSAGE(outcome.err.starts_with('{'), outcome.err);
  return {outcome.exit_code, outcome.out.empty() ? Value() : json(outcome.out),
          json(outcome.err).find("files")->list()->front(), outcome.out + outcome.err};
}

Migrated migrated_text(std::string_view text, std::string_view flags, std::string_view name) {
  const Sandbox sandbox;
  sandbox.write(name, text);
  return migrated(sandbox, concat(name, " ", flags));
}

Migrated migrated_checkpoint(std::string_view name, std::string_view flags) {
  return migrated(Sandbox(), concat("'", checkpoint_path(name), "' ", flags));
}

std::vector<std::string> checkpoint_names() {
  std::vector<std::string> names;
  for (const auto& entry :
       std::filesystem::directory_iterator(project_path("testdata/checkpoints"))) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  REQUIRE(!names.empty());
  return names;
}

std::string checkpoint_path(std::string_view name) {
  return project_path(concat("testdata/checkpoints/", name, "/training_args.bin"));
}

std::string edited_checkpoint(std::string_view name, std::string_view edits,
                              std::string_view class_name) {
  const std::string path = checkpoint_path(name);
  const std::string bytes = file_bytes(path);
  Mapping attributes = read_input(path, bytes).configs.at(0).entries();
  const Value changes = json(edits);
  for (const Entry& edit : *changes.mapping()) set_member(attributes, edit.key, edit.value);
  const std::size_t dot = class_name.rfind('.');
  return concat("\x80\x02", "c", class_name.substr(0, dot), "\n", class_name.substr(dot + 1),
                "\n)\x81", pickled(attributes), "b.");
}

Migrated migrated_edit(std::string_view name, std::string_view edits, std::string_view flags) {
  return migrated_text(edited_checkpoint(name, edits), flags, "training_args.bin");
}

}  // namespace trainargs
