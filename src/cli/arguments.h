// Our own command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/stream.h"
#include "engine/migrate.h"
#include "project/pins/stack_choice.h"
#include "project/rule_choice.h"
#include "project/usage.h"
#include "report/style.h"

namespace trainargs {

enum ExitCode : int { kSuccess = 0, kFailure = 1, kWrongUsage = 2 };

struct Arguments {
  std::string command;
  std::string help;  // if it was asked for
  std::vector<std::string> paths;
  std::vector<std::string> path_lists;  // the files that some of the paths were read from
  std::optional<std::vector<std::string>> training_words;  // after "--"
  std::vector<std::string> excludes;
  unsigned jobs = 0;  // 0 for one on each core
  std::string color = "auto";
  Style style;
  bool format_was_given = false;
  std::vector<std::string> warnings;

  StackChoice target;
  StackChoice source;
  MigrateOptions migrate;  // `to` is the target of every command but `check`
  std::string fsdp_config;
  Destination destination;
  WritePolicy policy;
  std::string report;
  bool replace = false;
  bool no_origin = false;
  bool exit_on_write = false;

  std::vector<std::string> columns;

  RuleChoice rules;
  std::string baseline;
  std::string stdin_filename;
  bool update_baseline = false;
  bool statistics = false;
  bool exit_zero = false;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  bool strict = false;
  bool hook = false;
  bool allow_dirty = false;
  bool all = false;

  /// The style for text that goes to this stream.
  [[nodiscard]] Style style_for(const Stream& stream) const;
};

/// `words` starts with the command. Throws UsageError.
[[nodiscard]] Arguments parse_arguments(std::vector<std::string> words, FileSystem& files);

}  // namespace trainargs
