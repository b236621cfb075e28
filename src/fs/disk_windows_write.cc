// Writes that never leave half a file under its real name.
#include "base/system/paths.h"
#include "base/system/win32.h"
#include "fs/disk.h"
#include "fs/disk_common.h"

namespace trainargs {
namespace {

/// Another writer or a virus scanner may hold a file for a moment, and Windows offers no wait.
template <typename Attempt>
bool with_patience(Attempt attempt) {
  constexpr DWORD kPauseMilliseconds = 10;
  constexpr int kMostPausesIfHeld = 500;
  constexpr int kMostPausesIfDenied = 50;  // which may also be for good
  for (int pauses = 0; !attempt(); ++pauses) {
    const DWORD cause = ::GetLastError();
    const bool may_pass = (cause == ERROR_SHARING_VIOLATION && pauses < kMostPausesIfHeld) ||
                          (cause == ERROR_ACCESS_DENIED && pauses < kMostPausesIfDenied);
    if (!may_pass) return false;
    ::Sleep(kPauseMilliseconds);
  }
  return true;
}

bool move_over(const std::wstring& from, const std::wstring& to) {
  return with_patience(
      [&] { return ::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0; });
}

/// Gives a file the access list of another, where the file system has such lists.
void copy_access_list(const std::wstring& from, const std::wstring& to) {
  DWORD size = 0;
  ::GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> list(size);
  if (::GetFileSecurityW(from.c_str(), DACL_SECURITY_INFORMATION, list.data(), size, &size))
    ::SetFileSecurityW(to.c_str(), DACL_SECURITY_INFORMATION, list.data());
}

/// Leaving out FILE_SHARE_WRITE is the lock that keeps other writers away.
constexpr DWORD kShareWithNoWriter = FILE_SHARE_READ | FILE_SHARE_DELETE;

class WindowsFile final : public PendingFile {
 public:
  WindowsFile(const std::string& path, const std::string& model, const FileStatus& old)
      : path_(win32::native_path(path)), replaces_(old.exists()) {
    if (old.exists() && !old.is_file()) {  // NUL, or a pipe
      expect(file_.emplace(path_, GENERIC_WRITE, win32::kShareAll, OPEN_EXISTING, 0).is_open());
      return;
    }
    const std::wstring name = win32::native_path(disk::temporary_for(path));
    const auto open = [&] {
      return file_
          .emplace(name, GENERIC_WRITE, kShareWithNoWriter, OPEN_ALWAYS,
                   FILE_FLAG_OPEN_REPARSE_POINT)
          .is_open();
    };
    if (!expect(with_patience(open))) return;
    temporary_ = name;
    if (expect(::SetEndOfFile(file_->get())))
      copy_access_list(win32::native_path(model), temporary_);
  }
  WindowsFile(const WindowsFile&) = delete;
  WindowsFile& operator=(const WindowsFile&) = delete;
  ~WindowsFile() override {
    if (!temporary_.empty()) ::DeleteFileW(temporary_.c_str());
  }

  void append(std::string_view bytes) override {
    if (failure_.empty()) expect(win32::write_all(file_->get(), bytes));
  }

  void commit() override {
    if (!failure_.empty() || temporary_.empty()) return;
    // Only a replacement waits for the disk, as only there is something to lose.
    if (!expect((!replaces_ || ::FlushFileBuffers(file_->get())) && move_over(temporary_, path_)))
      return;
    temporary_.clear();
    file_.reset();
  }

  [[nodiscard]] std::string failure() const override { return failure_; }

 private:
  bool expect(bool succeeded) {
    if (!succeeded) failure_ = win32::last_error();
    return succeeded;
  }

  std::wstring path_;
  bool replaces_;
  std::optional<win32::Handle> file_;
  std::wstring temporary_;  // while it is ours to remove
  std::string failure_;
};

}  // namespace

std::unique_ptr<PendingFile> Disk::create(const std::string& path, const std::string& model) {
  return std::make_unique<WindowsFile>(path, model, status(path));
}

void Disk::make_folders(const std::string& path) {
  if (path.empty() || os::is_root(path)) return;
  const std::wstring name = win32::native_path(path);
  if (::CreateDirectoryW(name.c_str(), nullptr) || ::GetLastError() != ERROR_PATH_NOT_FOUND) return;
  make_folders(folder_of(std::string_view(path).substr(0, path.size() - 1)));
  ::CreateDirectoryW(name.c_str(), nullptr);  // a failure shows when the file is written
}

std::string Disk::remove(const std::string& path) {
  return ::DeleteFileW(win32::native_path(path).c_str()) ? "" : win32::last_error();
}

std::string Disk::rename(const std::string& from, const std::string& to) {
  return move_over(win32::native_path(from), win32::native_path(to)) ? "" : win32::last_error();
}

std::string Disk::flush(const std::string& path) {
  // NTFS logs changes of names, in their order.
  if (path.empty() || status(path).is_folder()) return "";
  const win32::Handle file(win32::native_path(path), GENERIC_WRITE);
  return file.is_open() && ::FlushFileBuffers(file.get()) ? "" : win32::last_error();
}

void Disk::clear_leftover(const std::string& path) {
  // This fails to open while a living writer has the file.
  const win32::Handle file(win32::native_path(disk::temporary_for(path)), GENERIC_WRITE | DELETE,
                           kShareWithNoWriter, OPEN_EXISTING,
                           FILE_FLAG_OPEN_REPARSE_POINT | FILE_FLAG_DELETE_ON_CLOSE);
}

}  // namespace trainargs
