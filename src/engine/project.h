// .trainargs.yaml
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "check/check.h"
#include "engine/rule_choice.h"
#include "engine/stack_choice.h"

namespace trainargs {

struct Project {
  std::string folder;  // absolute, with its final slash
  CheckOptions options;
  RuleChoice rules;
  std::vector<std::string> excludes;
  StackChoice target{};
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
  struct Place {
    std::shared_ptr<const Project> project;
    std::string real_folder;
  };

  const Place& place_of(const std::string& path);
  std::shared_ptr<const Project> nearest(const std::string& real_folder);

  FileSystem& files_;
  std::mutex mutex_;
  std::map<std::string, Place> by_given_folder_;
  std::map<std::string, std::shared_ptr<const Project>> by_real_folder_;
  std::vector<std::string> warnings_;
};

}  // namespace trainargs
