// What a project has on which its commands and recipes may run.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "model/runs/receivers.h"
#include "project/index/index.h"

namespace trainargs {

/// Each part is worked out when it is first asked for. Safe for several threads.
class Survey {
 public:
  struct Code {
    std::vector<Receiver> of_flags;
    std::vector<Receiver> of_files;
    std::shared_ptr<const OwnClass> any_class;  // null if the project declares nothing
    bool is_for_a_namesake = false;  // it fills another package's arguments, and none of ours
  };
  /// A command that is given a JSON or YAML file.
  struct Use {
    std::string shell_script;
    std::optional<CommandLine> launch;  // nothing for a program that rewrites text, such as sed
  };

  Survey(Index& index, std::string root) : index_(index), root_(std::move(root)) {}

  [[nodiscard]] ProjectIndex& project() { return index_.project(root_); }
  [[nodiscard]] const Code& code();
  /// The Python files whose path ends so, in whole parts.
  [[nodiscard]] std::vector<std::string> scripts_ending_in(std::string_view path);
  [[nodiscard]] std::span<const Use> uses_of(const std::string& path);

 private:
  void list_files();
  void note_uses(const std::string& shell_script);

  Index& index_;
  std::string root_;
  std::once_flag has_code_;
  Code code_;
  std::once_flag is_listed_;
  std::multimap<std::string, std::string, std::less<>> python_files_;  // by name
  std::vector<std::string> shell_scripts_;
  std::once_flag has_uses_;
  std::map<std::string, std::vector<Use>> uses_;  // by real path
};

}  // namespace trainargs
