#include "fs/guarded_file.h"

#include "base/text.h"

namespace trainargs {
namespace {

class RefusedFile final : public PendingFile {
 public:
  void append(std::string_view /*bytes*/) override {}
  void commit() override {}
  [[nodiscard]] std::string failure() const override { return "--report names it too"; }
};

}  // namespace

GuardedFile::GuardedFile(FileSystem& files, const std::string& path)
    : ForwardingFileSystem(files),
      name_(last_part(path, '/')),
      file_(files.status(path)),
      folder_(files.status(folder_of(path) + ".")) {}

bool GuardedFile::is_guarded(const std::string& path) {
  if (file_.exists()) return file_.is_file() && file_.is_same_as(status(path));
  return last_part(path, '/') == name_ && folder_.is_same_as(status(folder_of(path) + "."));
}

void GuardedFile::notice(const std::string& path) {
  if (file_.exists() && is_guarded(path)) used_ = true;
}

std::string GuardedFile::read(const std::string& path, Streams streams) {
  notice(path);
  return ForwardingFileSystem::read(path, streams);
}

std::optional<std::string> GuardedFile::read_start(const std::string& path, std::size_t most) {
  notice(path);
  return ForwardingFileSystem::read_start(path, most);
}

std::unique_ptr<PendingFile> GuardedFile::create(const std::string& path,
                                                 const std::string& model) {
  if (!is_guarded(path)) return ForwardingFileSystem::create(path, model);
  used_ = true;
  return std::make_unique<RefusedFile>();
}

void GuardedFile::clear_leftover(const std::string& path) {
  // The guarded file's temporary is in use, and waiting for its lock would never end.
  if (!is_guarded(path)) ForwardingFileSystem::clear_leftover(path);
}

}  // namespace trainargs
