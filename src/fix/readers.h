// Who else reads what a fix changes, and whether they can change with it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "rules/examiner.h"

namespace trainargs {

struct Readership {
  std::vector<Reader> to_rename{};
  std::string objection{};       // why the fix is unsafe; empty if it is not
  bool breaks_a_reader = false;  // one is sure to fail, or to get another value
};

class ReaderSearch {
 public:
  ReaderSearch(RunFinder& runs, const Opened& file);

  [[nodiscard]] Readership of(const Diagnostic& finding);

 private:
  void note_places(const Value& tree, const Config& config);
  const std::vector<Reader>& readers_of(std::string_view name, const Config& config);

  RunFinder& runs_;
  const Opened& file_;
  /// By source and offset of a key or a value. Commands may share an array of flags.
  std::multimap<std::pair<std::uint8_t, std::uint32_t>, const Config*> configs_;
  std::map<std::pair<std::string, const void*>, std::vector<Reader>> readers_;
};

/// The module's file, as an edit needs it.
[[nodiscard]] Source source_of(const python::Module& module, FileSystem& files);

}  // namespace trainargs
