#include "base/system/win32.h"

#include <algorithm>
#include <system_error>

namespace trainargs::win32 {

std::wstring widened(std::string_view utf8) {
  std::wstring wide(utf8.size(), L'\0');
  const int room = static_cast<int>(wide.size());
  const int size = ::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), room, wide.data(), room);
  wide.resize(static_cast<std::size_t>(size));
  return wide;
}

std::string narrowed(std::wstring_view utf16) {
  constexpr std::size_t kMostBytesPerUnit = 3;
  std::string text(utf16.size() * kMostBytesPerUnit, '\0');
  const int size =
      ::WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()), text.data(),
                            static_cast<int>(text.size()), nullptr, nullptr);
  text.resize(static_cast<std::size_t>(size));
  return text;
}

std::wstring native_path(const std::string& path) {
  const std::wstring given = widened(path.empty() ? "." : path);
  std::wstring full = filled_by([&](wchar_t* buffer, DWORD size) {
    return ::GetFullPathNameW(given.c_str(), size, buffer, nullptr);
  });
  if (full.empty() || full.starts_with(LR"(\\?\)") || full.starts_with(LR"(\\.\)")) return full;
  return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

std::string last_error() {
  const auto in_common_words = [](std::errc code) { return std::make_error_code(code).message(); };
  const DWORD code = ::GetLastError();
  switch (code) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND: return in_common_words(std::errc::no_such_file_or_directory);
    case ERROR_ACCESS_DENIED: return in_common_words(std::errc::permission_denied);
    case ERROR_DISK_FULL: return in_common_words(std::errc::no_space_on_device);
    default: break;
  }
  std::wstring text(1024, L'\0');
  text.resize(::FormatMessageW(
      FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK,
      nullptr, code, 0, text.data(), static_cast<DWORD>(text.size()), nullptr));
  text.erase(text.find_last_not_of(L". \r\n") + 1);
  return text.empty() ? "Windows error " + std::to_string(code) : narrowed(text);
}

bool write_all(HANDLE file, std::string_view bytes) {
  constexpr std::size_t kMostAtOnce = 1U << 20U;
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto size = static_cast<DWORD>(std::min(bytes.size(), kMostAtOnce));
    if (!::WriteFile(file, bytes.data(), size, &count, nullptr)) return false;
  }
  return true;
}

}  // namespace trainargs::win32
