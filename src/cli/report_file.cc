#include "cli/report_file.h"

#include <stdexcept>

#include "project/usage.h"

namespace trainargs {

Style file_style(const Arguments& arguments) {
  Style style{arguments.style.format, false, arguments.style.verbose};
  if (!arguments.format_was_given && arguments.report.ends_with(".json"))
    style.format = Format::json;
  if (!arguments.format_was_given && arguments.report.ends_with(".md"))
    style.format = Format::markdown;
  if (!arguments.format_was_given && arguments.report.ends_with(".html"))
    style.format = Format::html;
  return style;
}

// A report that is a link stays one.
ReportFile::ReportFile(FileSystem& files, const std::string& path)
    : path_(files.status(path).is_file() ? files.real_path(path) : path),
      guard_(files, path_),
      file_(files.create(path_, path_)),
      stream_([this](std::string_view bytes) {
        file_->append(bytes);
        return true;
      }) {
  require_success();
}

void ReportFile::commit() {
  if (guard_.was_used()) throw UsageError(concat(kReportClash, "; ", path_, " is as it was"));
  stream_.flush();
  file_->commit();
  require_success();
}

void ReportFile::require_success() const {
  if (const std::string cause = file_->failure(); !cause.empty())
    throw std::runtime_error(concat("cannot write the report ", path_, ": ", cause));
}

}  // namespace trainargs
