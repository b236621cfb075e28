#include "fs/journal.h"

#include <algorithm>

#include "base/limits.h"
#include "base/system/paths.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kJournalHead = "trainargs journal 1";
constexpr std::string_view kFieldEnd{"\0", 1};
constexpr std::size_t kFieldsOfEntry = 5;

bool stays_below(FileSystem& files, const std::string& folder, const std::string& relative) {
  if (os::is_absolute(relative) || os::own_spelling(relative) != relative) return false;
  if (among(split(relative, "/"), "..")) return false;
  const std::size_t slash = relative.rfind('/');
  const std::string parent = folder + relative.substr(0, slash);
  return slash == std::string::npos || files.real_path(parent) == parent;
}

}  // namespace

JournalEntry& Journal::add(const std::string& file, std::string digest_before,
                           std::string digest_after) {
  // Journals in different folders may name one file, and must not share its copies.
  const std::string depth = std::to_string(std::ranges::count(folder, '/'));
  const auto copy = [&](std::string_view age) {
    return concat(folder_of(file), ".", last_part(file, '/'), age, depth, kTemporarySuffix);
  };
  entries.push_back(
      {file, {copy(".old"), std::move(digest_before)}, {copy(".new"), std::move(digest_after)}});
  return entries.back();
}

std::string Journal::text() const {
  std::string text = concat(kJournalHead, kFieldEnd);
  for (const JournalEntry& entry : entries) {
    text += concat(entry.path.substr(folder.size()), kFieldEnd, entry.before.digest, kFieldEnd,
                   entry.after.digest, kFieldEnd, entry.before.stamp, kFieldEnd, entry.after.stamp,
                   kFieldEnd);
  }
  return text;
}

std::optional<Journal> read_journal(FileSystem& files, const std::string& folder) {
  Journal journal{folder};
  const std::string text = files.read_start(journal.path(), limits::kTextBytes).value_or("");
  const std::vector<std::string_view> fields = split(text, kFieldEnd);
  if (fields.size() <= 1 || fields.size() % kFieldsOfEntry != 1 || fields[0] != kJournalHead)
    return std::nullopt;
  for (std::size_t at = 1; at < fields.size(); at += kFieldsOfEntry) {
    const std::string relative(fields[at]);
    if (!stays_below(files, folder, relative)) return std::nullopt;
    JournalEntry& entry =
        journal.add(folder + relative, std::string(fields[at + 1]), std::string(fields[at + 2]));
    entry.before.stamp = fields[at + 3];
    entry.after.stamp = fields[at + 4];
  }
  return journal;
}

std::string digest_of(std::string_view bytes) {
  return std::to_string(std::hash<std::string_view>()(bytes));
}

std::string stamp_of(const FileStatus& status) {
  return concat(std::to_string(status.number), "@", std::to_string(status.changed));
}

}  // namespace trainargs
