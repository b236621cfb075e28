// One place that the report of `migrate` goes to.
#pragma once

#include <map>
#include <optional>

#include "cli/stream.h"
#include "report/migration_report.h"
#include "report/replacement_report.h"

namespace trainargs {

class ReportSink {
 public:
  /// What one file adds.
  struct Part {
    Redacted text{};
    Digest findings{};
    std::string source{};
  };

  ReportSink(Stream& stream, const Style& style, bool many);

  /// False if a file gets only its line and its warnings.
  [[nodiscard]] bool shows_details() const;
  /// Safe on any thread.
  [[nodiscard]] Part render(const FileReport& report, std::optional<PickleFate> pickle) const;
  void add(const Part& part);
  void finish(const StatusCounts& counts, const std::optional<FateCounts>& pickles);

 private:
  /// Whether findings are told by kind, in the place of file by file.
  [[nodiscard]] bool digests() const;
  void finish_text(std::string_view outcomes);

  Stream& stream_;
  Style style_;
  bool many_;
  std::size_t files_ = 0;
  Redacted held_;  // until the summary that opens the report, or until it is known to be short
  Digest findings_;
  std::map<std::string, std::size_t> sources_;
  Page page_{"Migration", List(kPageColumns.begin(), kPageColumns.end())};
};

}  // namespace trainargs
