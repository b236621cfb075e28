// The values of a launch config, against the versions of Accelerate.
#include "base/json_text.h"
#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/launch_tables.h"
#include "project/configs/spelling.h"
#include "rules/launch/launch_rules.h"
#include "syntax/numbers.h"
#include "syntax/shell/launcher_flags.h"

namespace trainargs {
namespace {

std::vector<std::string_view> choices_for(std::string_view key, ReleaseSet versions) {
  std::vector<std::string_view> choices;
  for (const VersionedName& row : kLaunchChoices) {
    if (row.name.substr(0, row.name.find('=')) == key && !(row.versions & versions).empty())
      choices.push_back(last_part(row.name, '='));
  }
  return choices;
}

bool is_open(const Value& value) { return is_unknown(value) || is_filled_in_later(value.text()); }

void gpu_ids_as_text(const Value& ids, Findings& findings) {
  if (ids.string() || ids.is_null() || is_unknown(ids)) return;
  std::vector<std::string> numbers;
  for (const Value& id : ids.list() ? *ids.list() : List{ids})
    numbers.push_back(id.string() ? *id.string() : json_line(id));
  const std::string text = join(numbers, ",");
  Finding& finding = findings.add(
      kCrash.of_type(), Rule::wrong_type, "gpu_ids", ids.span(),
      concat("Accelerate takes `gpu_ids` as a string, and crashes on ", kind_name(ids)));
  // YAML reads 01 as octal, and only a single digit surely stands as it was meant.
  if (ids.integer() && text.size() == 1 && ids.span().end == ids.span().begin + 1)
    finding.with_fix(replace_value(ids, text));
  finding.with_help(concat("write \"", text, "\""));
}

void machines_as_number(const Value& count, Findings& findings) {
  if (count.number() || count.is_null() || is_open(count)) return;
  Finding& finding = findings.add(kCrash.of_type(), Rule::wrong_type, "num_machines", count.span(),
                                  concat("`num_machines` takes an integer, not ", brief(count)));
  if (const std::optional<Value> number = parse_integer(count.text()))
    finding.with_fix(replace_value(count, *number));
}

/// On one machine it reaches torchrun as text.
void processes_as_number(const Value& count, Findings& findings) {
  if (count.integer() || count.is_null() || is_open(count) || parse_integer(count.text()) ||
      names_devices(count.text())) {
    return;
  }
  findings.add(kCrash.of_type(), Rule::wrong_type, "num_processes", count.span(),
               concat("`num_processes` takes an integer, not ", brief(count)));
}

}  // namespace

void check_launch_choice(Rule rule, std::string_view key, const Value& value, const Stack& stack,
                         Findings& findings) {
  // A bare `no` has its own finding.
  if (value.is_null() || value == Value(false) || is_open(value)) return;
  std::string word(value.text());
  if (key == "mixed_precision") word = lower(word);
  if (key == "dynamo_backend") word = upper(word);
  const ReleaseSet having = versions_with(kLaunchChoices, concat(key, "=", word));
  const ReleaseSet refusing = expected_launchers(stack) - having;
  const std::vector<std::string_view> choices = choices_for(key, refusing);
  if (choices.empty()) return;
  Finding& finding =
      findings.add(launcher_crash_unless(having, stack).of_value(), rule, key, value.span(),
                   concat(having.empty() ? "Accelerate" : name_launchers(refusing), " has no `",
                          key, "` ", brief(value)));
  const bool is_miscased = among(choices, upper(word));
  const std::string meant(is_miscased ? upper(word) : nearest(word, choices));
  if (!having.empty()) {
    finding.with_help(concat("it is one in ", name_launchers(having)));
  } else if (meant.empty()) {
    finding.with_help(concat("the choices are ", join(choices, ", ")));
  } else {
    finding.with_help(concat("did you mean \"", meant, "\"?"));
    if (rule != Rule::invalid_launcher_flag)
      finding.with_fix(replace_value(value, meant), is_miscased);
  }
}

void check_launch_values(const Value& root, const Stack& stack, Findings& findings) {
  for (const std::string_view path : {"compute_environment", "distributed_type", "mixed_precision",
                                      "dynamo_backend", "dynamo_config.dynamo_backend"}) {
    if (const Value* value = root.find_path(path))
      check_launch_choice(Rule::invalid_choice, last_part(path, '.'), *value, stack, findings);
  }
  if (const Value* ids = root.find("gpu_ids")) gpu_ids_as_text(*ids, findings);
  if (const Value* count = root.find("num_processes")) processes_as_number(*count, findings);
  if (const Value* count = root.find("num_machines")) machines_as_number(*count, findings);
}

}  // namespace trainargs
