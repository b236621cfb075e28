#include "rules/repeats.h"

#include <algorithm>
#include <map>

namespace trainargs {
namespace {

using FilePlace = std::pair<std::string, std::uint32_t>;  // a real path, and an offset
using Cause = std::pair<Rule, std::vector<FilePlace>>;

class Causes {
 public:
  explicit Causes(FileSystem& files) : files_(files) {}

  Cause of(const Diagnostic& finding, const Sources& sources) {
    Cause cause{finding.rule, {spot_of(finding.span, sources)}};
    for (const RelatedPlace& other : finding.related)
      cause.second.push_back(spot_of(other.span, sources));
    return cause;
  }

 private:
  FilePlace spot_of(const Span& span, const Sources& sources) {
    const auto [real, is_new] = real_paths_.try_emplace(sources[span.source].path);
    if (is_new) real->second = files_.real_path(real->first);
    return {real->second, span.begin};
  }

  FileSystem& files_;
  std::map<std::string, std::string> real_paths_;
};

bool tells_of_another_file(const FileFindings& file) {
  return std::ranges::any_of(file.findings->all(),
                             [](const Diagnostic& finding) { return finding.span.source != 0; });
}

}  // namespace

void tell_each_cause_once(FileSystem& files, std::span<const FileFindings> all) {
  if (std::ranges::none_of(all, tells_of_another_file)) return;
  struct Teller {
    std::pair<Severity, bool> rank;
    const FileFindings* file;
  };
  Causes causes(files);
  std::map<Cause, Teller> tellers;
  for (const FileFindings& file : all) {
    for (const Diagnostic& finding : file.findings->all()) {
      const Teller offered{{finding.severity, finding.span.source == 0}, &file};
      Teller& teller =
          tellers.try_emplace(causes.of(finding, *file.sources), offered).first->second;
      if (offered.rank > teller.rank) teller = offered;
    }
  }
  for (const FileFindings& file : all) {
    std::erase_if(file.findings->all(), [&](const Diagnostic& finding) {
      return tellers.at(causes.of(finding, *file.sources)).file != &file;
    });
  }
}

}  // namespace trainargs
