#include <array>

#include "base/system/process.h"
#include "base/system/win32.h"

namespace trainargs::os {
namespace {

/// As the C runtime splits a command line again.
std::wstring command_line_of(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line += line.empty() ? "\"" : " \"";
    std::size_t slashes = 0;
    for (const char c : word) {
      if (c == '"') line.append(slashes + 1, '\\');
      slashes = c == '\\' ? slashes + 1 : 0;
      line += c;
    }
    line.append(slashes, '\\') += '"';
  }
  return win32::widened(line);
}

HANDLE spawn(const std::vector<std::string>& words, STARTUPINFOW streams) {
  std::wstring line = command_line_of(words);
  streams.cb = sizeof streams;
  PROCESS_INFORMATION child{};
  if (!::CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &streams,
                        &child)) {
    return nullptr;
  }
  ::CloseHandle(child.hThread);
  return child.hProcess;
}

int exit_code_of(HANDLE child) {
  DWORD code = 1;
  ::WaitForSingleObject(child, INFINITE);
  ::GetExitCodeProcess(child, &code);
  ::CloseHandle(child);
  return static_cast<int>(code);
}

}  // namespace

std::optional<std::string> output_of(const std::vector<std::string>& words, Errors errors) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  STARTUPINFOW streams{};
  streams.dwFlags = STARTF_USESTDHANDLES;
  if (errors == Errors::shown) streams.hStdError = ::GetStdHandle(STD_ERROR_HANDLE);
  HANDLE reading = nullptr;
  if (!::CreatePipe(&reading, &streams.hStdOutput, &inherited, 0)) return std::nullopt;
  HANDLE child = spawn(words, streams);
  ::CloseHandle(streams.hStdOutput);
  std::string output;
  std::array<char, 4096> buffer{};
  for (DWORD count = 0; ::ReadFile(reading, buffer.data(), buffer.size(), &count, nullptr);)
    output.append(buffer.data(), count);
  ::CloseHandle(reading);
  return child && exit_code_of(child) == 0 ? std::optional(std::move(output)) : std::nullopt;
}

}  // namespace trainargs::os
