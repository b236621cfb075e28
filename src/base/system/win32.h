// What the code for Windows shares.
#pragma once

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <string>
#include <string_view>

namespace trainargs::win32 {

[[nodiscard]] std::wstring widened(std::string_view utf8);
[[nodiscard]] std::string narrowed(std::wstring_view utf16);
/// Absolute, and marked so that it may be longer than 260 characters.
[[nodiscard]] std::wstring native_path(const std::string& path);

[[nodiscard]] std::string last_error();
[[nodiscard]] bool write_all(HANDLE file, std::string_view bytes);

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

class Handle {
 public:
  Handle(const std::wstring& path, DWORD access, DWORD sharing = kShareAll,
         DWORD creation = OPEN_EXISTING, DWORD flags = FILE_FLAG_BACKUP_SEMANTICS)
      : handle_(::CreateFileW(path.c_str(), access, sharing, nullptr, creation, flags, nullptr)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() {
    if (is_open()) ::CloseHandle(handle_);
  }
  [[nodiscard]] HANDLE get() const { return handle_; }
  [[nodiscard]] bool is_open() const { return handle_ != INVALID_HANDLE_VALUE; }

 private:
  HANDLE handle_;
};

/// Calls a function that fills a buffer, or else returns the size that it needs. "" if it fails.
template <typename Fill>
[[nodiscard]] std::wstring filled_by(Fill fill) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD size = fill(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = size < text.size();
    text.resize(fits ? size : size + 1);
    if (fits) return text;
  }
}

}  // namespace trainargs::win32
