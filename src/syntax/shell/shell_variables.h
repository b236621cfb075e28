#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "syntax/shell/shell.h"

namespace trainargs {

/// The values that a script's variables are sure to have at the place being read.
class ShellVariables {
 public:
  /// One word for a plain variable, any number for an array; null if the value is not known.
  [[nodiscard]] const std::vector<Word>* find(const std::string& name) const;
  void assign(const std::string& name, std::vector<Word> value);
  void forget(const std::string& name);

  /// What a branch, loop or function assigns holds only until it ends.
  void enter_block();
  void next_branch();
  void leave_block();

 private:
  std::unordered_map<std::string, std::vector<Word>> values_;
  std::vector<std::vector<std::string>> assigned_in_block_;
};

}  // namespace trainargs
