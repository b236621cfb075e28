// Puts the files of one conversion in place, unless something is in the way.
#pragma once

#include <functional>

#include "migrate/output/output_place.h"
#include "secrets/redacted.h"

namespace trainargs {

enum class Status : std::uint8_t { written, would_write, unchanged, skipped, conflict, failed };
inline constexpr std::size_t kStatusCount = 6;

[[nodiscard]] inline bool is_failure(Status status) {
  return status == Status::conflict || status == Status::failed;
}

struct WritePolicy {
  bool dry_run = false;
  bool force = false;
};

class OutputWriter {
 public:
  /// `neighbours` says what may lie at the destination. What is in the way becomes a finding.
  OutputWriter(FileSystem& files, const WritePolicy& policy, const Destination& destination,
               const Neighbours& neighbours, Diagnostics& findings)
      : files_(files),
        policy_(policy),
        destination_(destination),
        neighbours_(neighbours),
        findings_(findings) {}

  [[nodiscard]] Status put_output(const std::string& path, const Redacted& text,
                                  const std::function<bool(const FileStatus&)>& is_input);
  /// An earlier origin file is replaced unasked, as it has to describe the output beside it.
  [[nodiscard]] Status put_origin(const std::string& output, const Redacted& text);
  /// Removes an origin file that says something else than `text` of a new output.
  void remove_stale_origin(const std::string& output, const Redacted& text);

 private:
  Status refuse(std::string message, std::string help);
  Status write(const std::string& path, const Redacted& text);
  bool holds(const std::string& path, const Redacted& text);
  bool has_usable_origin(const std::string& output);

  FileSystem& files_;
  const WritePolicy& policy_;
  const Destination& destination_;
  Neighbours neighbours_;
  Diagnostics& findings_;
};

}  // namespace trainargs
