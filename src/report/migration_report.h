// The diff report of one file.
#pragma once

#include <array>
#include <string>

#include "engine/migrate.h"
#include "report/page.h"
#include "report/style.h"

namespace trainargs {

using StatusCounts = std::array<std::size_t, kStatusCount>;

[[nodiscard]] std::string_view name_of(Status status);

struct FileReport {
  const Sources& sources;
  const Diagnostics& findings;
  const Migration* migration;  // null if the file could not be read
  std::string_view output;
  Status status;
};

/// `among_many` is for a file among many, whose findings the summary tells.
void write_text_report(std::string& out, const FileReport& report, const Style& style,
                       bool among_many);
void write_markdown_report(std::string& out, const FileReport& report, const Style& style,
                           bool among_many);
inline constexpr std::array<std::string_view, 6> kPageColumns{"file",   "status", "class",
                                                              "source", "errors", "warnings"};
[[nodiscard]] PageRow page_row(const FileReport& report);
/// The releases that may have written it.
[[nodiscard]] std::string source_of(const FileReport& report);
/// One member of "files".
void write_json_report(std::string& out, const FileReport& report);

[[nodiscard]] std::string summary_text(const StatusCounts& counts);
[[nodiscard]] Value summary_value(const StatusCounts& counts);

}  // namespace trainargs
