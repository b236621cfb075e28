#include "cli/report_sink.h"

#include <utility>

namespace trainargs {

ReportSink::ReportSink(Stream& stream, const Style& style, bool many)
    : stream_(stream), style_(style), many_(many) {
  if (style.format == Format::json) stream_.say(json_report_head());
}

bool ReportSink::shows_details() const {
  return style_.format != Format::text || style_.verbose || !many_;
}

Redacted ReportSink::render(const FileReport& report) const {
  std::string text;
  if (style_.format == Format::json) {
    write_json_report(text, report);
  } else if (style_.format == Format::markdown) {
    write_markdown_report(text, report, style_);
  } else {
    write_text_report(text, report, style_, many_);
  }
  return redact(std::move(text), report.sources);
}

void ReportSink::add(const Redacted& text, Status status) {
  if (style_.format == Format::json) stream_.say(std::exchange(started_, true) ? ",\n" : "\n");
  if (style_.format == Format::text && is_failure(status)) {
    failures_ += text;
  } else {
    stream_.print(text);
  }
}

void ReportSink::finish(const StatusCounts& counts) {
  if (style_.format == Format::json) {
    stream_.say(json_report_tail(summary_value(counts)));
    return;
  }
  stream_.print(failures_);
  if (many_ && !style_.quiet) stream_.say(summary_text(counts));
}

}  // namespace trainargs
