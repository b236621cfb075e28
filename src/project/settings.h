// .trainargs.yaml
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "project/pins/stack_choice.h"
#include "project/rule_choice.h"
#include "rules/check.h"

namespace trainargs {

struct Project {
  std::string folder;  // absolute, with its final slash
  CheckOptions options;
  RuleChoice rules;
  std::vector<std::string> excludes;
  StackChoice target{};
  std::string baseline{};  // its path; empty if there is none
};

/// Finds the settings that are nearest to each file. Safe for several threads.
class Projects {
 public:
  explicit Projects(FileSystem& files) : files_(files) {}

  /// Throws UsageError for a faulty file.
  [[nodiscard]] const Project& of(const std::string& path);
  [[nodiscard]] bool excludes(const std::string& path);
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  /// Null if it is not there yet. An entry never changes or moves.
  template <typename Known>
  const Known* known(const std::unordered_map<std::string, Known>& table, const std::string& key) {
    const std::lock_guard lock(mutex_);
    const auto found = table.find(key);
    return found == table.end() ? nullptr : &found->second;
  }

  const std::string& real_folder_of(const std::string& folder);
  std::shared_ptr<const Project> nearest(const std::string& folder);

  FileSystem& files_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::string> real_folders_;
  std::unordered_map<std::string, std::shared_ptr<const Project>> by_real_folder_;
  std::vector<std::string> warnings_;
};

}  // namespace trainargs
