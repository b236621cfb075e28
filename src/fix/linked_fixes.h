// Fixes of a run that lie in its DeepSpeed file: each puts "auto" in place of a value.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "rules/check.h"

namespace trainargs {

/// Whether the finding stands in the file that is checked, and its fix lies in another.
[[nodiscard]] bool has_linked_fix(const Diagnostic& finding);

/// Takes those fixes away unless they cure their findings, and the run gets no new error.
void prove_linked_fixes(const Input& input, Diagnostics& findings, const CheckOptions& options);

struct AutoFilled {
  Source source;
  std::size_t count;  // of the values that changed
};

/// The DeepSpeed file with "auto" at the dotted paths; nothing if that does not read back so.
[[nodiscard]] std::optional<AutoFilled> with_auto_at(const Source& source, const NameSet& paths);

/// Many runs share one DeepSpeed file, so it is edited once, when all of them are checked. Safe
/// for several threads.
class LinkedFixes {
 public:
  struct File {
    std::string name;
    NameSet paths;
  };

  void add(const std::string& real_path, const std::string& name, const Diagnostic& finding);
  [[nodiscard]] std::vector<File> files() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, File> files_;
};

}  // namespace trainargs
