#include "fs/mounted_files.h"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "base/failure.h"
#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kRoot = "/<mounted>";
constexpr std::uint64_t kDevice = UINT64_MAX - 1;

bool is_at_or_below(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

}  // namespace

std::string MountedFiles::own_name(std::string_view path) const {
  const auto mount = std::ranges::find_if(
      mounts_, [&](const std::string& name) { return is_at_or_below(path, name); });
  if (mount == mounts_.end() && (mounts_.empty() || !is_at_or_below(path, kRoot))) return {};
  std::string name(kRoot);
  if (mount != mounts_.end())
    name += concat("/", std::to_string(mount - mounts_.begin()), "/", last_part(*mount, '/'));
  for (const std::string_view step :
       split(path.substr(mount == mounts_.end() ? kRoot.size() : mount->size()), "/")) {
    if (step == "..") name.resize(std::max(name.rfind('/'), kRoot.size()));
    if (step != ".." && step != ".") name += concat("/", step);
  }
  return name;
}

void MountedFiles::mount(std::string name) { mounts_.push_back(std::move(name)); }

void MountedFiles::add(const std::string& path, std::string bytes) {
  files_[own_name(path)] = {std::move(bytes), true, files_.size()};
}

void MountedFiles::add_unreadable(const std::string& path, std::string cause) {
  files_[own_name(path)] = {std::move(cause), false, files_.size()};
}

std::string MountedFiles::read(const std::string& path, Streams streams) {
  const std::string name = own_name(path);
  if (name.empty()) return ForwardingFileSystem::read(path, streams);
  const auto file = files_.find(name);
  if (file != files_.end() && file->second.is_readable) return file->second.content;
  throw ReadFailure(
      Rule::unreadable_file,
      concat("cannot read the file: ",
             file == files_.end() ? "there is none of this name" : file->second.content));
}

std::optional<std::string> MountedFiles::read_start(const std::string& path, std::size_t most) {
  const std::string name = own_name(path);
  if (name.empty()) return ForwardingFileSystem::read_start(path, most);
  const auto file = files_.find(name);
  if (file == files_.end() || !file->second.is_readable) return std::nullopt;
  return file->second.content.substr(0, most);
}

FileStatus MountedFiles::status(const std::string& path) {
  const std::string name = own_name(path);
  if (name.empty()) return ForwardingFileSystem::status(path);
  if (const auto file = files_.find(name); file != files_.end())
    return {FileStatus::Kind::file,     kDevice, file->second.number, 1, true,
            file->second.content.size()};
  const auto below = files_.lower_bound(name + "/");
  const bool is_folder = (below != files_.end() && is_at_or_below(below->first, name)) ||
                         std::ranges::count(mounts_, path) > 0;
  return is_folder ? FileStatus{FileStatus::Kind::folder, kDevice, std::hash<std::string>()(name)}
                   : FileStatus();
}

std::vector<FolderEntry> MountedFiles::list(const std::string& folder) {
  const std::string name = own_name(folder);
  if (name.empty()) return ForwardingFileSystem::list(folder);
  std::vector<FolderEntry> entries;
  for (auto file = files_.lower_bound(name + "/");
       file != files_.end() && is_at_or_below(file->first, name); ++file) {
    const std::string_view rest = std::string_view(file->first).substr(name.size() + 1);
    const std::string_view first = rest.substr(0, rest.find('/'));
    if (entries.empty() || entries.back().name != first)
      entries.push_back({std::string(first), first != rest});
  }
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::string MountedFiles::real_path(const std::string& path) {
  std::string name = own_name(path);
  return name.empty() ? ForwardingFileSystem::real_path(path) : std::move(name);
}

bool MountedFiles::is_own_name(const std::string& folder) {
  return own_name(folder).empty() && ForwardingFileSystem::is_own_name(folder);
}

std::unique_ptr<PendingFile> MountedFiles::create(const std::string& path,
                                                  const std::string& model) {
  if (!own_name(path).empty()) throw std::runtime_error(concat(path, " cannot be written"));
  return ForwardingFileSystem::create(path, own_name(model).empty() ? model : path);
}

}  // namespace trainargs
