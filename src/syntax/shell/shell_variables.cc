#include "syntax/shell/shell_variables.h"

namespace trainargs {

const std::vector<Word>* ShellVariables::find(const std::string& name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : &found->second;
}

void ShellVariables::assign(const std::string& name, std::vector<Word> value) {
  values_[name] = std::move(value);
  if (!assigned_in_block_.empty()) assigned_in_block_.back().push_back(name);
}

void ShellVariables::forget(const std::string& name) { values_.erase(name); }

void ShellVariables::enter_block() { assigned_in_block_.emplace_back(); }

void ShellVariables::next_branch() {
  if (assigned_in_block_.empty()) return;
  for (const std::string& name : assigned_in_block_.back()) forget(name);
  assigned_in_block_.back().clear();
}

void ShellVariables::leave_block() {
  next_branch();
  if (!assigned_in_block_.empty()) assigned_in_block_.pop_back();
}

}  // namespace trainargs
