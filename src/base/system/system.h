// What differs between operating systems, except for files: those are in fs/disk*.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace trainargs::os {

/// Prepares the standard streams and signals, and returns the arguments in UTF-8, without the
/// program's name.
[[nodiscard]] std::vector<std::string> start_process(int argc, char** argv);

/// An environment variable in UTF-8, or "".
[[nodiscard]] std::string variable(const char* name);

/// Writes to standard output (1) or error (2). A reader that has gone is no failure.
[[nodiscard]] bool write_to_stream(int stream, std::string_view bytes);
[[nodiscard]] bool is_terminal(int stream);
/// Of standard output; 0 if that is no terminal.
[[nodiscard]] std::size_t terminal_width();

/// As string_view::find, but in linear time.
[[nodiscard]] std::size_t find_linearly(std::string_view text, std::string_view part);

[[nodiscard]] unsigned usable_cores();
/// How many of these threads the limits of the process leave room for.
[[nodiscard]] unsigned affordable_threads(unsigned wanted);

/// The limits on nesting assume this much. A std::thread gets 128 KiB from musl, and 512 on macOS.
inline constexpr std::size_t kStackBytes = std::size_t{8} << 20U;

/// Runs with a stack of kStackBytes. The destructor waits for its end.
class Thread {
 public:
  virtual ~Thread() = default;
};

/// Null if the system refuses another thread.
[[nodiscard]] std::unique_ptr<Thread> start_thread(std::function<void()> work);

}  // namespace trainargs::os
