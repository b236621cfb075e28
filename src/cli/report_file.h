// The file that `--report` names.
#pragma once

#include <memory>
#include <string>

#include "cli/arguments.h"
#include "fs/guarded_file.h"

namespace trainargs {

inline constexpr std::string_view kReportClash = "--report must not name an input or an output";

[[nodiscard]] inline bool has_report_file(const Arguments& arguments) {
  return !arguments.report.empty() && arguments.report != "-";
}

/// By `--format`, or else by the file's name.
[[nodiscard]] Style file_style(const Arguments& arguments);

/// The report takes its name only at the end, once it is known to be no input or output.
class ReportFile {
 public:
  ReportFile(FileSystem& files, const std::string& path);

  [[nodiscard]] FileSystem& other_files() { return guard_; }
  [[nodiscard]] Stream& stream() { return stream_; }
  void commit();

 private:
  void require_success() const;

  std::string path_;
  GuardedFile guard_;
  std::unique_ptr<PendingFile> file_;
  Stream stream_;
};

}  // namespace trainargs
