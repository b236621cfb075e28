// Runs `trainargs migrate` and gives its output and report as values.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "../support/sandbox.h"

namespace trainargs {

struct Migrated {
  int exit_code = 0;
  Value output;  // null if nothing was written
  Value report;  // the file's part of the JSON report
  std::string printed;

  /// The output's value at a dotted key; the text "absent" if it has none.
  [[nodiscard]] Value operator[](std::string_view key) const;
  /// What the report says became of the key; empty if it does not say.
  [[nodiscard]] std::string action(std::string_view key) const;
  /// Message and help of the findings under "SEVERITY RULE"; empty if there are none.
  [[nodiscard]] std::string finding(std::string_view severity_and_rule) const;
};

[[nodiscard]] Migrated migrated(const Sandbox& sandbox, std::string_view arguments);
[[nodiscard]] Migrated migrated_text(std::string_view text, std::string_view flags = "",
                                     std::string_view name = "training_args.json");
[[nodiscard]] Migrated migrated_checkpoint(std::string_view name, std::string_view flags = "");

[[nodiscard]] std::vector<std::string> checkpoint_names();
[[nodiscard]] std::string checkpoint_path(std::string_view name);

/// A pickle of the checkpoint's attributes with `edits` (JSON) over them, as an object of a class.
[[nodiscard]] std::string edited_checkpoint(
    std::string_view name, std::string_view edits,
    std::string_view class_name = "transformers.training_args.TrainingArguments");
[[nodiscard]] Migrated migrated_edit(std::string_view name, std::string_view edits,
                                     std::string_view flags = "");

}  // namespace trainargs
