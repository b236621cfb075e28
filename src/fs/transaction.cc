// A set is written in four steps: a journal that names its files; an old and a new copy of each;
// the journal again, now vouching for the copies; and a rename for each file. So once a file has
// changed, going on and going back both need no room on the disk.
#include "fs/transaction.h"

#include <algorithm>

#include "base/limits.h"
#include "base/system/paths.h"
#include "base/text.h"
#include "fs/journal.h"

namespace trainargs {
namespace {

using Failure = std::optional<WriteFailure>;

Failure failure_at(const std::string& path, std::string cause) {
  return cause.empty() ? Failure() : WriteFailure{path, std::move(cause)};
}

bool has_digest(FileSystem& files, const std::string& path, const std::string& digest) {
  const std::optional<std::string> bytes = files.read_start(path, limits::kFileBytes + 1);
  return bytes && digest_of(*bytes) == digest;
}

/// Why a file that should have this digest must stay as it is; empty if it may be replaced.
std::string obstacle_to_replacing(FileSystem& files, const std::string& path,
                                  const std::string& digest) {
  const FileStatus status = files.status(path);
  if (!status.is_file() || files.real_path(path) != path) return "it is not a regular file";
  if (status.is_read_only) return "it is read-only";
  if (status.names > 1) return "it has other hard links, which would keep the old text";
  return has_digest(files, path, digest) ? "" : "it has changed since it was read";
}

std::string common_folder(std::span<const FileChange> changes) {
  std::string folder = folder_of(changes.front().path);
  for (const FileChange& change : changes) {
    while (!change.path.starts_with(folder))
      folder = folder_of(folder.substr(0, folder.size() - 1));
  }
  return folder;
}

/// A file that is never committed. While it is open, any other run waits here.
std::unique_ptr<PendingFile> lock_journal(FileSystem& files, const std::string& folder) {
  const std::string path = folder + "journal-lock";
  return files.create(path, "");
}

class Transaction {
 public:
  Transaction(FileSystem& files, Journal journal) : files_(files), journal_(std::move(journal)) {}

  Failure write(std::span<const FileChange> changes) {
    Failure failure = prepare(changes);
    if (!failure) failure = complete();
    if (failure && undo()) {
      failure->cause += "; the next run completes or undoes the change";
    } else {
      clean_up();
    }
    return failure;
  }

  std::string recover() {
    const std::string change = concat("the interrupted change of ", names_of(kAny));
    if (!names_of(&Transaction::has_foreign_copy).empty()) {
      files_.remove(journal_.path());
      return concat("left ", change, " as it is: its journal was not written here");
    }
    const bool goes_on = names_of(&Transaction::cannot_go_on).empty() &&
                         !names_of(&Transaction::is_replaced).empty();
    const bool is_over = names_of(&Transaction::is_waiting).empty();
    const bool is_complete = goes_on && !complete();
    // With no new copy left, all were renamed or all were undone. What differs now is a user's.
    if (const Failure failure = is_complete || is_over ? Failure() : undo())
      return concat("cannot undo ", change, ": ", failure->path, ": ", failure->cause);
    const std::string edited = is_over ? "" : names_of(&Transaction::is_replaced);
    const bool is_done = is_complete || (is_over && !names_of(&Transaction::is_new).empty());
    clean_up();
    if (is_done) return concat("completed ", change);
    return concat("undid ", change,
                  edited.empty() ? "" : ", but not in what was edited since: ", edited);
  }

 private:
  using Test = bool (Transaction::*)(const JournalEntry&);
  static constexpr Test kAny = nullptr;

  bool is_waiting(const JournalEntry& entry) { return files_.status(entry.after.path).exists(); }
  bool is_new(const JournalEntry& entry) {
    return has_digest(files_, entry.path, entry.after.digest);
  }
  /// It may have been edited since, but not back to what it was.
  bool is_replaced(const JournalEntry& entry) {
    return !is_waiting(entry) && is_own(entry.before) &&
           !has_digest(files_, entry.path, entry.before.digest);
  }
  bool cannot_go_on(const JournalEntry& entry) {
    if (!is_waiting(entry)) return !is_replaced(entry);
    return !obstacle_to_replacing(files_, entry.path, entry.before.digest).empty();
  }
  bool is_own(const JournalCopy& copy) {
    return stamp_of(files_.status(copy.path)) == copy.stamp &&
           files_.real_path(copy.path) == copy.path && has_digest(files_, copy.path, copy.digest);
  }
  bool has_foreign_copy(const JournalEntry& entry) {
    const auto is_foreign = [&](const JournalCopy& copy) {
      return copy.stamp != JournalCopy::kUnwritten && files_.status(copy.path).exists() &&
             !is_own(copy);
    };
    return is_foreign(entry.before) || is_foreign(entry.after);
  }

  std::string names_of(Test test) {
    std::vector<std::string_view> names;
    for (const JournalEntry& entry : journal_.entries) {
      if (test == kAny || (this->*test)(entry)) names.push_back(entry.path);
    }
    return join(names, ", ");
  }

  Failure flush_folders() {
    NameSet folders{journal_.folder};
    for (const JournalEntry& entry : journal_.entries) folders.insert(folder_of(entry.path));
    for (const std::string& folder : folders) {
      if (Failure failure = failure_at(folder, files_.flush(folder))) return failure;
    }
    return std::nullopt;
  }

  std::string write_flushed(const std::string& path, const std::string& model,
                            std::string_view bytes) {
    const std::string cause = files_.write_like(path, model, bytes);
    return cause.empty() ? files_.flush(path) : cause;
  }

  Failure save_journal() {
    return failure_at(journal_.path(), write_flushed(journal_.path(), "", journal_.text()));
  }

  Failure write_copy(const std::string& original, JournalCopy& copy, std::string_view bytes) {
    files_.remove(copy.path);  // a link of that name could lead to a device
    Failure failure = failure_at(original, write_flushed(copy.path, original, bytes));
    if (!failure) copy.stamp = stamp_of(files_.status(copy.path));
    return failure;
  }

  Failure prepare(std::span<const FileChange> changes) {
    Failure failure = save_journal();
    for (std::size_t i = 0; !failure && i < changes.size(); ++i) {
      JournalEntry& entry = journal_.entries[i];
      failure = write_copy(entry.path, entry.before, changes[i].before);
      if (!failure) failure = write_copy(entry.path, entry.after, changes[i].after);
    }
    if (!failure) failure = save_journal();
    return failure ? failure : flush_folders();
  }

  std::string put_in_place(const JournalCopy& copy, const std::string& path,
                           const JournalCopy& expected) {
    if (!is_own(copy)) return concat("its copy, ", copy.path, ", has changed");
    const std::string obstacle = obstacle_to_replacing(files_, path, expected.digest);
    return obstacle.empty() ? files_.rename(copy.path, path) : obstacle;
  }

  Failure complete() {
    for (const JournalEntry& entry : journal_.entries) {
      if (is_replaced(entry)) continue;
      if (Failure failure =
              failure_at(entry.path, put_in_place(entry.after, entry.path, entry.before)))
        return failure;
    }
    return std::nullopt;
  }

  Failure undo() {
    for (const JournalEntry& entry : journal_.entries) {
      if (!is_replaced(entry) || !is_new(entry)) continue;
      if (Failure failure =
              failure_at(entry.path, put_in_place(entry.before, entry.path, entry.after)))
        return failure;
    }
    return std::nullopt;
  }

  /// The old copies go first: without its old copy, no file counts as replaced. If anything stays,
  /// so does the journal, for the next run.
  void clean_up() {
    if (flush_folders() && !names_of(&Transaction::is_replaced).empty()) return;
    for (const auto age : {&JournalEntry::before, &JournalEntry::after}) {
      for (const JournalEntry& entry : journal_.entries) {
        const std::string& copy = (entry.*age).path;
        files_.clear_leftover(copy);
        if (!files_.remove(copy).empty() && files_.status(copy).is_file()) return;
      }
    }
    files_.clear_leftover(journal_.path());
    files_.remove(journal_.path());
  }

  FileSystem& files_;
  Journal journal_;
};

}  // namespace

std::optional<WriteFailure> write_all_or_none(FileSystem& files,
                                              std::span<const FileChange> changes) {
  std::vector<FileChange> real;
  for (const FileChange& change : changes) {
    if (change.before == change.after) continue;
    if (Failure failure = failure_at(
            change.path, obstacle_to_replacing(files, change.path, digest_of(change.before))))
      return failure;
    real.push_back(change);
  }
  if (real.empty()) return std::nullopt;
  if (real.size() == 1) return failure_at(real[0].path, files.write(real[0].path, real[0].after));

  Journal journal{common_folder(real)};
  if (journal.folder.empty() && os::is_absolute(real[0].path))
    return WriteFailure{real[0].path, "the other files of its change are on another drive"};
  for (const FileChange& change : real)
    journal.add(change.path, digest_of(change.before), digest_of(change.after));
  const std::unique_ptr<PendingFile> lock = lock_journal(files, journal.folder);
  if (Failure failure = failure_at(journal.path(), lock->failure())) return failure;
  if (files.status(journal.path()).exists())
    return WriteFailure{journal.path(), "an earlier change is not finished; run the command again"};
  return Transaction(files, std::move(journal)).write(real);
}

std::vector<std::string> finish_interrupted_writes(FileSystem& files, const std::string& folder) {
  std::vector<std::string> sentences;
  std::string at = files.real_path(folder);
  if (!at.empty() && !at.ends_with('/')) at += '/';
  for (;; at = folder_of(at.substr(0, at.size() - 1))) {
    const std::string path = Journal{at}.path();
    if (files.status(path).exists()) {
      const std::unique_ptr<PendingFile> lock = lock_journal(files, at);
      if (std::optional<Journal> journal = read_journal(files, at)) {
        sentences.push_back(Transaction(files, std::move(*journal)).recover());
      } else if (files.remove(path).empty()) {  // else its writer was alive, and is done by now
        sentences.push_back(concat("removed ", path, ", which is no journal of ours"));
      }
    }
    if (at.empty() || os::is_root(at)) return sentences;
  }
}

}  // namespace trainargs
