#include "fs/overlay.h"

namespace trainargs {

/// Standard input has that of no file.
Overlay::Identity Overlay::identity_of(const std::string& path) {
  if (path == "-") return {UINT64_MAX, UINT64_MAX};
  const FileStatus status = ForwardingFileSystem::status(path);
  return {status.device, status.number};
}

const std::string* Overlay::find(const std::string& path) {
  const auto found = bytes_.empty() ? bytes_.end() : bytes_.find(identity_of(path));
  return found == bytes_.end() ? nullptr : &found->second;
}

void Overlay::put(const std::string& path, std::string bytes) {
  bytes_[identity_of(path)] = std::move(bytes);
}

std::string Overlay::read(const std::string& path, Streams streams) {
  const std::string* bytes = find(path);
  return bytes ? *bytes : ForwardingFileSystem::read(path, streams);
}

std::optional<std::string> Overlay::read_start(const std::string& path, std::size_t most) {
  const std::string* bytes = find(path);
  return bytes ? bytes->substr(0, most) : ForwardingFileSystem::read_start(path, most);
}

FileStatus Overlay::status(const std::string& path) {
  FileStatus status = ForwardingFileSystem::status(path);
  if (const auto found = bytes_.find({status.device, status.number}); found != bytes_.end())
    status.size = found->second.size();
  return status;
}

}  // namespace trainargs
