#include "project/archives.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"

namespace trainargs {
namespace {

bool ends_in_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
}

/// Tar and zip both keep the names of their members as plain text.
bool names_a_checkpoint(std::string_view bytes) {
  return contains(bytes, "training_args") || contains(bytes, "trainer_state.json");
}

/// True also if the stream is damaged or too long to tell.
bool gzip_may_name_a_checkpoint(std::string_view bytes) {
  constexpr std::size_t kOverlap = 32;  // longer than the names
  constexpr std::size_t kMostMiB = 256;
  z_stream stream{};
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  int status = inflateInit2(&stream, MAX_WBITS + 16);
  std::string window(kOverlap + limits::kMiB, '\0');
  bool found = false;
  for (std::size_t turn = 0; status == Z_OK && !found && turn < kMostMiB; ++turn) {
    std::copy(window.end() - kOverlap, window.end(), window.begin());
    stream.next_out = reinterpret_cast<Bytef*>(window.data() + kOverlap);
    stream.avail_out = limits::kMiB;
    status = inflate(&stream, Z_NO_FLUSH);
    found = names_a_checkpoint(window);
  }
  inflateEnd(&stream);
  return found || status != Z_STREAM_END || stream.avail_in > 0;
}

bool may_hold_a_checkpoint(FileSystem& files, const std::string& path) {
  const FileStatus status = files.status(path);
  if (!status.is_file()) return false;
  if (status.size > limits::kFileBytes) return true;
  const std::optional<std::string> bytes = files.read_start(path, limits::kFileBytes);
  if (!bytes || !ends_in_any(path, {".zip", ".tar", "gz"})) return true;
  return bytes->starts_with("\x1F\x8B") ? gzip_may_name_a_checkpoint(*bytes)
                                        : names_a_checkpoint(*bytes);
}

}  // namespace

bool is_archive_name(std::string_view name) {
  return ends_in_any(name, {".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".tar.zst"});
}

std::optional<Diagnostic> unread_archive(FileSystem& files, const std::string& path) {
  if (!may_hold_a_checkpoint(files, path)) return std::nullopt;
  return unread_file({.message = "it is an archive, and may hold a checkpoint",
                      .help = "name it on the command line, or leave it out with `--exclude`"});
}

}  // namespace trainargs
