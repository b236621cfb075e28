#include "fix/save_fixed.h"

#include "syntax/encoding.h"

namespace trainargs {
namespace {

/// Why the file must stay as it is; empty if it may be replaced.
std::string_view obstacle_to_fixing(FileSystem& files, const Found& found,
                                    const std::string& real) {
  const FileStatus status = files.status(real);
  if (!status.is_file()) return "it is not a regular file";
  if (status.is_read_only) return "it is read-only";
  if (status.names > 1) return "it has other hard links, which would keep the old text";
  if (!found.is_argument && is_in_environment(real) &&
      !is_in_environment(files.real_path(folder_of(found.path)) + "/")) {
    return "it is a link into an installed environment";
  }
  return {};
}

}  // namespace

std::string save_fixed(FileSystem& files, const Found& found, const Source& source) {
  const std::string real = files.real_path(found.path);
  const std::string_view obstacle = obstacle_to_fixing(files, found, real);
  return obstacle.empty() ? files.write(real, encode_text(source.text, source.encoding))
                          : std::string(obstacle);
}

}  // namespace trainargs
