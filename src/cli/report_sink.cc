#include "cli/report_sink.h"

#include <utility>

#include "base/utf8.h"

namespace trainargs {

ReportSink::ReportSink(Stream& stream, const Style& style, bool many)
    : stream_(stream), style_(style), many_(many) {
  if (style.format == Format::json) stream_.say(json_report_head());
}

bool ReportSink::shows_details() const {
  return style_.format != Format::text || style_.verbose || !many_;
}

Redacted ReportSink::render(const FileReport& report, std::optional<PickleFate> pickle) const {
  std::string text;
  if (style_.format == Format::json) {
    write_json_report(text, report);
    if (pickle) text.insert(text.size() - 1, concat(R"(, "pickle": ")", name_of(*pickle), "\""));
  } else if (style_.format == Format::markdown) {
    write_markdown_report(text, report, style_);
    if (pickle) text += concat("- pickle: ", name_of(*pickle), "\n\n");
  } else {
    write_text_report(text, report, style_, many_);
    if (pickle && pickle != PickleFate::kept && !style_.quiet)
      text += concat(printable(report.sources[0].path), ": ", name_of(*pickle), "\n");
  }
  return redact(std::move(text), report.sources);
}

void ReportSink::add(const Redacted& text, bool has_failed) {
  if (style_.format == Format::json) stream_.say(std::exchange(started_, true) ? ",\n" : "\n");
  if (style_.format == Format::text && has_failed) {
    failures_ += text;
  } else {
    stream_.print(text);
  }
}

void ReportSink::finish(const StatusCounts& counts, const std::optional<FateCounts>& pickles) {
  if (style_.format == Format::json) {
    Value summary = summary_value(counts);
    if (pickles) summary.mapping()->push_back({"pickles", summary_value(*pickles)});
    stream_.say(json_report_tail(summary));
    return;
  }
  stream_.print(failures_);
  if (!many_ || style_.quiet) return;
  stream_.say(summary_text(counts));
  if (pickles) stream_.say(summary_text(*pickles));
}

}  // namespace trainargs
