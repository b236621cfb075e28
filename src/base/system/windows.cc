#include "base/system/system.h"
#include "base/system/win32.h"
// These need windows.h before them.
#include <process.h>
#include <shellapi.h>

namespace trainargs::os {
namespace {

HANDLE handle_of(int stream) {
  if (stream == 1) return ::GetStdHandle(STD_OUTPUT_HANDLE);
  return stream == 2 ? ::GetStdHandle(STD_ERROR_HANDLE) : INVALID_HANDLE_VALUE;
}

/// A console would read bytes in its code page.
bool write_to_console(HANDLE console, std::wstring_view text) {
  for (DWORD count = 0; !text.empty(); text.remove_prefix(count)) {
    if (!::WriteConsoleW(console, text.data(), static_cast<DWORD>(text.size()), &count, nullptr))
      return false;
  }
  return true;
}

class WindowsThread final : public Thread {
 public:
  explicit WindowsThread(std::function<void()> work)
      : work_(std::move(work)),
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives the handle as a number
        handle_(reinterpret_cast<HANDLE>(::_beginthreadex(
            nullptr, kStackBytes, run, this, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr))) {}
  WindowsThread(const WindowsThread&) = delete;
  WindowsThread& operator=(const WindowsThread&) = delete;
  ~WindowsThread() override {
    if (!has_started()) return;
    ::WaitForSingleObject(handle_, INFINITE);
    ::CloseHandle(handle_);
  }
  [[nodiscard]] bool has_started() const { return handle_ != nullptr; }

 private:
  static unsigned __stdcall run(void* self) {
    static_cast<WindowsThread*>(self)->work_();
    return 0;
  }

  std::function<void()> work_;
  HANDLE handle_;
};

}  // namespace

// `argv` is in the system's code page, which cannot spell every name.
std::vector<std::string> start_process(int /*argc*/, char** /*argv*/) {
  for (const int stream : {1, 2}) {
    if (DWORD mode = 0; ::GetConsoleMode(handle_of(stream), &mode))
      ::SetConsoleMode(handle_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  int count = 0;
  wchar_t** const wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int at = 1; at < count; ++at) words.push_back(win32::narrowed(wide[at]));
  ::LocalFree(wide);
  return words;
}

std::string variable(const char* name) {
  return win32::narrowed(win32::filled_by([&](wchar_t* buffer, DWORD size) {
    return ::GetEnvironmentVariableW(win32::widened(name).c_str(), buffer, size);
  }));
}

bool write_to_stream(int stream, std::string_view bytes) {
  if (is_terminal(stream)) return write_to_console(handle_of(stream), win32::widened(bytes));
  if (win32::write_all(handle_of(stream), bytes)) return true;
  const DWORD cause = ::GetLastError();
  return cause == ERROR_NO_DATA || cause == ERROR_BROKEN_PIPE || cause == ERROR_PIPE_NOT_CONNECTED;
}

bool is_terminal(int stream) {
  DWORD mode = 0;
  return ::GetConsoleMode(handle_of(stream), &mode) != 0;
}

std::size_t terminal_width() {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!::GetConsoleScreenBufferInfo(handle_of(1), &screen)) return 0;
  return static_cast<std::size_t>(screen.srWindow.Right - screen.srWindow.Left) + 1;
}

// Knuth, Morris and Pratt's search, since the C library has no memmem.
std::size_t find_linearly(std::string_view text, std::string_view part) {
  if (part.empty()) return 0;
  if (part.size() > text.size()) return std::string_view::npos;
  std::vector<std::size_t> borders(part.size());
  const auto extended = [&](std::size_t matched, char c) {
    while (matched > 0 && part[matched] != c) matched = borders[matched - 1];
    return part[matched] == c ? matched + 1 : 0;
  };
  for (std::size_t at = 1; at < part.size(); ++at)
    borders[at] = extended(borders[at - 1], part[at]);
  for (std::size_t at = 0, matched = 0; at < text.size(); ++at) {
    matched = extended(matched, text[at]);
    if (matched == part.size()) return at + 1 - matched;
  }
  return std::string_view::npos;
}

unsigned usable_cores() {
  SYSTEM_INFO machine{};
  ::GetSystemInfo(&machine);
  return machine.dwNumberOfProcessors;
}

unsigned affordable_threads(unsigned wanted) { return wanted; }

std::unique_ptr<Thread> start_thread(std::function<void()> work) {
  auto thread = std::make_unique<WindowsThread>(std::move(work));
  return thread->has_started() ? std::move(thread) : nullptr;
}

}  // namespace trainargs::os
