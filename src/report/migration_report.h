// The diff report of one file.
#pragma once

#include <array>
#include <string>

#include "engine/migrate.h"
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

/// `brief` gives one line and the warnings, for a file among many.
void write_text_report(std::string& out, const FileReport& report, const Style& style, bool brief);
void write_markdown_report(std::string& out, const FileReport& report, const Style& style);
/// One member of "files".
void write_json_report(std::string& out, const FileReport& report);

[[nodiscard]] std::string summary_text(const StatusCounts& counts);
[[nodiscard]] Value summary_value(const StatusCounts& counts);

}  // namespace trainargs
