// Edits in any number of files, which are right only together.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/source.h"
#include "syntax/editor.h"

namespace trainargs {

struct MadeFix {
  Diagnostic finding;  // without its edits
  std::string place;
};

struct FileEdits {
  Source source;  // as it was read
  Splices splices{};
  std::vector<std::size_t> fixed_at{};  // an offset for each finding that they fix
  std::vector<MadeFix> fixes{};

  /// `in` is the source that the finding points into.
  void note(Diagnostic finding, const Source& in) {
    fixed_at.push_back(finding.span.begin);
    finding.fix.clear();
    std::string place = place_of(in.path, Locator(in), finding.span);
    fixes.push_back({std::move(finding), std::move(place)});
  }
};

/// The first file is the one that was checked, even if nothing in it changes.
using ChangeSet = std::vector<FileEdits>;

/// The file's part of the set. `read` gives its source if it has none yet.
FileEdits& edits_of(ChangeSet& set, const std::string& path, const auto& read) {
  const auto known = std::ranges::find(set, path, [](auto& file) { return file.source.path; });
  return known == set.end() ? set.emplace_back(FileEdits{read()}) : *known;
}

}  // namespace trainargs
