// Runs the real program in a scratch folder.
#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <string_view>

#include "base/json_text.h"
#include "base/text.h"
#include "base/value.h"

namespace trainargs {

/// Lets doctest print values.
inline std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << json_line(value);
}

struct Outcome {
  int exit_code = 0;
  std::string out;
  std::string err;
};

[[nodiscard]] Value json(std::string_view text);
[[nodiscard]] std::string file_bytes(const std::string& path);
/// The path of a file of the project: "testdata/...".
[[nodiscard]] std::string project_path(std::string_view relative);

class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  Sandbox(Sandbox&&) = delete;
  Sandbox& operator=(Sandbox&&) = delete;
  ~Sandbox();

  [[nodiscard]] std::string path(std::string_view name) const;
  /// Creates folders as needed.
  void write(std::string_view name, std::string_view bytes) const;
  [[nodiscard]] std::string read(std::string_view name) const;
  [[nodiscard]] bool exists(std::string_view name) const;

  /// Runs `trainargs ARGUMENTS` with sh, in the folder.
  [[nodiscard]] Outcome run(std::string_view arguments) const;
  /// Runs any sh script there, with the program on the PATH.
  [[nodiscard]] Outcome shell(std::string_view script) const;

 private:
  std::string root_;
};

}  // namespace trainargs
