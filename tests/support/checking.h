// Runs `trainargs check` on one file, and gives its findings in a form that is short to compare.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "sandbox.h"

namespace trainargs {

/// "error wrong-type seed; warning ...". Also requires the exit code to fit the findings.
[[nodiscard]] std::string findings_in(const Sandbox& box, std::string_view arguments);
[[nodiscard]] std::string findings_of(std::string_view name, std::string_view text,
                                      std::string_view options = "");

/// The report as a person sees it.
[[nodiscard]] std::string report_of(std::string_view name, std::string_view text,
                                    std::string_view options = "");

/// The file after `check --fix`. Also requires that fixing again changes nothing.
[[nodiscard]] std::string fixed(std::string_view name, std::string_view text,
                                std::string_view options = "");

/// Settings of trainargs are the user's word that the recipes below them are the Trainer's.
inline void vouch_for_recipes(const Sandbox& box) { box.write(".trainargs.yaml", "exclude: []\n"); }

inline const std::string kParsesArguments =
    "from transformers import HfArgumentParser, TrainingArguments\n"
    "(args,) = HfArgumentParser(TrainingArguments).parse_args_into_dataclasses()\n";

struct Case {
  std::string_view release;  // empty for no --to
  std::string_view text;
  std::string_view findings;
};

/// Each text is the whole of a file with this name.
void expect_in_file(std::string_view name, std::initializer_list<Case> cases);
/// Each text is the members of a YAML mapping of Trainer arguments, which gets an output_dir.
void expect_of_arguments(std::initializer_list<Case> cases);
/// Each text is flags after `--`, which get an --output_dir.
void expect_of_flags(std::initializer_list<Case> cases);

}  // namespace trainargs
