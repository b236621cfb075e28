#include "cli/report_sink.h"

#include <utility>

#include "base/utf8.h"
#include "report/table.h"

namespace trainargs {
namespace {

/// A longer batch tells only how many files had each outcome.
constexpr std::size_t kMostFileLines = 20;

}  // namespace

ReportSink::ReportSink(Stream& stream, const Style& style, bool many)
    : stream_(stream), style_(style), many_(many) {
  if (style.format == Format::json) stream_.say(json_report_head());
}

bool ReportSink::shows_details() const {
  return style_.format != Format::text || style_.verbose || !many_;
}

bool ReportSink::digests() const {
  return style_.format == Format::html || (many_ && style_.format != Format::json);
}

ReportSink::Part ReportSink::render(const FileReport& report,
                                    std::optional<PickleFate> pickle) const {
  Part part;
  if (digests()) {
    Diagnostics told = report.findings;
    if (!shows_details())
      std::erase_if(told.all(),
                    [](const Diagnostic& one) { return one.severity == Severity::note; });
    part.findings.add(report.sources, told);
    part.source = source_of(report);
  }
  std::string text;
  if (style_.format == Format::html) {
    part.text = Page::render(page_row(report), report.sources);
    return part;
  }
  if (style_.format == Format::json) {
    write_json_report(text, report);
    if (pickle) text.insert(text.size() - 1, concat(R"(, "pickle": ")", name_of(*pickle), "\""));
  } else if (style_.format == Format::markdown) {
    write_markdown_report(text, report, style_, many_);
    if (pickle) text += concat("- pickle: ", name_of(*pickle), "\n\n");
  } else {
    write_text_report(text, report, style_, many_);
    if (pickle && pickle != PickleFate::kept && !style_.quiet)
      text += concat(printable(report.sources[0].path), ": ", name_of(*pickle), "\n");
  }
  part.text = redact(std::move(text), report.sources);
  return part;
}

void ReportSink::add(const Part& part) {
  ++files_;
  findings_.add(part.findings);
  if (digests()) ++sources_[part.source];
  if (style_.format == Format::json) stream_.say(files_ > 1 ? ",\n" : "\n");
  if (style_.format == Format::html) {
    page_.add_row(part.text);
  } else if (!digests() || (style_.format == Format::text && style_.verbose)) {
    stream_.print(part.text);
  } else if (style_.format == Format::markdown || files_ <= kMostFileLines) {
    held_ += part.text;
  }
}

void ReportSink::finish_text(std::string_view outcomes) {
  if (files_ <= kMostFileLines) stream_.print(held_);
  // Errors come last, where a terminal still shows them.
  if (!style_.verbose && !style_.quiet)
    stream_.say(findings_.told(style_, Severity::warning, Severity::warning));
  if (!style_.verbose) stream_.say(findings_.told(style_, Severity::error, Severity::error));
  if (style_.quiet) return;
  if (files_ > kMostFileLines) {
    stream_.say(concat("sources: ", counted(sources_), "\n"));
    if (const std::string rules = findings_.rules(Severity::warning); !rules.empty())
      stream_.say(concat("findings: ", rules, "\n"));
  }
  stream_.say(outcomes);
}

void ReportSink::finish(const StatusCounts& counts, const std::optional<FateCounts>& pickles) {
  if (style_.format == Format::json) {
    Value summary = summary_value(counts);
    if (pickles) summary.mapping()->push_back({"pickles", summary_value(*pickles)});
    stream_.say(json_report_tail(summary));
    return;
  }
  const std::string outcomes = concat(summary_text(counts), pickles ? summary_text(*pickles) : "");
  const Severity least = style_.verbose || !many_ ? Severity::note : Severity::warning;
  if (style_.format == Format::html) {
    page_.add_fact("outcome", outcomes);
    page_.add_fact("sources", counted(sources_));
    page_.add_fact("findings", findings_.rules(least));
    page_.add_findings(findings_, least);
    stream_.say(page_.html());
  } else if (many_ && style_.format == Format::markdown) {
    stream_.say(
        concat("# Migration\n\n", outcomes, "\n- sources: ", counted(sources_),
               "\n- findings: ", findings_.kinds(least).empty() ? "none" : findings_.rules(least),
               "\n\n", findings_.told(style_, least, Severity::error), "\n"));
    stream_.print(held_);
  } else if (many_) {
    finish_text(outcomes);
  }
}

}  // namespace trainargs
