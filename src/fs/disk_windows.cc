#include "base/system/paths.h"
#include "base/system/win32.h"
#include "fs/disk.h"
#include "fs/disk_common.h"

namespace trainargs {
namespace {

FileStatus status_of_handle(HANDLE file) {
  using Kind = FileStatus::Kind;
  BY_HANDLE_FILE_INFORMATION about{};
  if (::GetFileType(file) != FILE_TYPE_DISK || !::GetFileInformationByHandle(file, &about))
    return {Kind::stream};
  const auto joined = [](DWORD high, DWORD low) { return std::uint64_t{high} << 32U | low; };
  const bool is_folder = (about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  return {is_folder ? Kind::folder : Kind::file,
          about.dwVolumeSerialNumber,
          joined(about.nFileIndexHigh, about.nFileIndexLow),
          about.nNumberOfLinks,
          !is_folder && (about.dwFileAttributes & FILE_ATTRIBUTE_READONLY) != 0,
          joined(about.nFileSizeHigh, about.nFileSizeLow),
          joined(about.ftCreationTime.dwHighDateTime, about.ftCreationTime.dwLowDateTime)};
}

bool read_handle(std::string& bytes, HANDLE file, std::size_t size, std::size_t most) {
  return disk::read_into(
      bytes, size, most, [&](char* buffer, std::size_t room) -> std::optional<std::size_t> {
        DWORD count = 0;
        if (::ReadFile(file, buffer, static_cast<DWORD>(room), &count, nullptr)) return count;
        // That is how a pipe ends.
        return ::GetLastError() == ERROR_BROKEN_PIPE ? std::optional<std::size_t>(0) : std::nullopt;
      });
}

bool is_real_folder(const WIN32_FIND_DATAW& entry) {
  // Links and junctions stand for another name. A folder that is kept in the cloud does not.
  const bool is_link = (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                       IsReparseTagNameSurrogate(entry.dwReserved0);
  return (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0 && !is_link;
}

}  // namespace

std::string Disk::read(const std::string& path, Streams streams) {
  std::optional<win32::Handle> opened;
  if (path != "-" && !opened.emplace(win32::native_path(path), GENERIC_READ).is_open())
    disk::fail_unreadable("file", win32::last_error());
  const HANDLE file = opened ? opened->get() : ::GetStdHandle(STD_INPUT_HANDLE);
  const FileStatus about = status_of_handle(file);
  if (about.is_folder() || (!about.is_file() && streams == Streams::refuse)) disk::fail_irregular();
  disk::require_small(about.size);
  std::string bytes;
  if (!read_handle(bytes, file, about.size, limits::kFileBytes + 1))
    disk::fail_unreadable("file", win32::last_error());
  disk::require_small(bytes.size());
  return bytes;
}

std::optional<std::string> Disk::read_start(const std::string& path, std::size_t most) {
  const win32::Handle file(win32::native_path(path), GENERIC_READ);
  const FileStatus about = file.is_open() ? status_of_handle(file.get()) : FileStatus();
  std::string bytes;
  if (!about.is_file() || !read_handle(bytes, file.get(), about.size, most)) return std::nullopt;
  return bytes;
}

FileStatus Disk::status(const std::string& path) {
  if (path.empty()) return {};
  const win32::Handle file(win32::native_path(path), FILE_READ_ATTRIBUTES);
  return file.is_open() ? status_of_handle(file.get()) : FileStatus();
}

std::string Disk::real_path(const std::string& path) {
  const std::wstring full = win32::native_path(path);
  const win32::Handle file(full, FILE_READ_ATTRIBUTES);
  if (!file.is_open()) return path;
  const std::wstring resolved = win32::filled_by([&](wchar_t* buffer, DWORD size) {
    return ::GetFinalPathNameByHandleW(file.get(), buffer, size, FILE_NAME_NORMALIZED);
  });
  // Some virtual drives cannot resolve a name.
  const std::string marked = os::own_spelling(win32::narrowed(resolved.empty() ? full : resolved));
  constexpr std::string_view kShare = "//?/UNC/";
  constexpr std::string_view kDrive = "//?/";
  std::string real = path;
  if (marked.starts_with(kShare)) {
    real = "//" + marked.substr(kShare.size());
  } else if (marked.starts_with(kDrive)) {
    real = marked.substr(kDrive.size());
  }
  if (real.ends_with('/') && !os::is_root(real)) real.pop_back();
  return real;
}

// A name may be a short one, or differ in case.
bool Disk::is_own_name(const std::string& /*folder*/) { return false; }

std::vector<FolderEntry> Disk::list(const std::string& folder) {
  std::wstring pattern = win32::native_path(folder);
  pattern += pattern.ends_with(L'\\') ? L"*" : L"\\*";
  WIN32_FIND_DATAW entry{};
  const HANDLE search = ::FindFirstFileExW(pattern.c_str(), FindExInfoBasic, &entry,
                                           FindExSearchNameMatch, nullptr, 0);
  if (search == INVALID_HANDLE_VALUE) {
    if (::GetLastError() == ERROR_FILE_NOT_FOUND) return {};  // an empty drive has not even "."
    disk::fail_unreadable("folder", win32::last_error());
  }
  const std::unique_ptr<void, decltype(&::FindClose)> closer(search, ::FindClose);
  std::vector<FolderEntry> entries;
  do {
    std::string name = win32::narrowed(entry.cFileName);
    if (name != "." && name != "..") entries.push_back({std::move(name), is_real_folder(entry)});
  } while (::FindNextFileW(search, &entry));
  if (::GetLastError() != ERROR_NO_MORE_FILES) disk::fail_unreadable("folder", win32::last_error());
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

}  // namespace trainargs
