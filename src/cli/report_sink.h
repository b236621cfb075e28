// One place that the report of `migrate` goes to.
#pragma once

#include "cli/stream.h"
#include "report/migration_report.h"
#include "report/replacement_report.h"

namespace trainargs {

class ReportSink {
 public:
  ReportSink(Stream& stream, const Style& style, bool many);

  /// False if a file gets only its line and its warnings.
  [[nodiscard]] bool shows_details() const;
  /// Safe on any thread.
  [[nodiscard]] Redacted render(const FileReport& report, std::optional<PickleFate> pickle) const;
  /// In text, failures are held back until the end.
  void add(const Redacted& text, bool has_failed);
  void finish(const StatusCounts& counts, const std::optional<FateCounts>& pickles);

 private:
  Stream& stream_;
  Style style_;
  bool many_;
  bool started_ = false;
  Redacted failures_;
};

}  // namespace trainargs
