// The record of a set of files that is being replaced. It lies in the deepest folder that holds
// them all, and has no content of theirs: that is in two copies beside each file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fs/file_system.h"

namespace trainargs {

/// Like the copies, it ends in kTemporarySuffix, so no search takes it for an input.
inline constexpr std::string_view kJournalName = ".journal.trainargs-tmp";

/// The old or the new content of a file.
struct JournalCopy {
  static constexpr std::string_view kUnwritten = "-";

  std::string path;
  std::string digest;
  /// Its number and time on this disk. No commit can foretell these, so a journal that came with a
  /// repository vouches for no copy.
  std::string stamp{kUnwritten};
};

struct JournalEntry {
  std::string path;
  JournalCopy before;
  JournalCopy after;
};

struct Journal {
  std::string folder;  // a real path, with its final slash
  std::vector<JournalEntry> entries{};

  [[nodiscard]] std::string path() const { return folder + std::string(kJournalName); }
  /// `file` lies below the folder.
  JournalEntry& add(const std::string& file, std::string digest_before, std::string digest_after);
  [[nodiscard]] std::string text() const;
};

/// Nothing if it is damaged, or names a file that is not below `folder`, be it through a link.
[[nodiscard]] std::optional<Journal> read_journal(FileSystem& files, const std::string& folder);

[[nodiscard]] std::string digest_of(std::string_view bytes);
[[nodiscard]] std::string stamp_of(const FileStatus& status);

}  // namespace trainargs
