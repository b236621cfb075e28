// Our own command line.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/stream.h"
#include "migrate/migration.h"
#include "report/style.h"

namespace trainargs {

enum ExitCode : int { kSuccess = 0, kFailure = 1, kWrongUsage = 2 };

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Arguments {
  std::string command;
  std::string help;  // if it was asked for
  std::vector<std::string> paths;
  bool paths_from_list = false;
  std::optional<std::vector<std::string>> training_words;  // after "--"
  std::vector<std::string> excludes;
  unsigned jobs = 0;  // 0 for one on each core
  std::string color = "auto";
  Style style;
  bool format_was_given = false;
  std::vector<std::string> warnings;

  MigrateOptions migrate;  // `to` serves every command
  std::string fsdp_config;
  std::string output;
  std::string out_dir;
  std::string report;
  bool dry_run = false;
  bool force = false;
  bool exit_on_write = false;

  std::vector<Rule> ignored;
  bool fix = false;
  bool unsafe_fixes = false;
  bool diff = false;
  bool strict = false;
  bool hook = false;
  bool all = false;

  /// The style for text that goes to this stream.
  [[nodiscard]] Style style_for(const Stream& stream) const;
};

/// `words` starts with the command. Throws UsageError.
[[nodiscard]] Arguments parse_arguments(std::vector<std::string> words);

/// Throws UsageError for a release that we cannot place; adds a warning for one after the catalog.
[[nodiscard]] Release release_argument(std::string_view text, std::vector<std::string>& warnings);
/// Throws UsageError.
[[nodiscard]] Rule rule_argument(std::string_view name);

}  // namespace trainargs
