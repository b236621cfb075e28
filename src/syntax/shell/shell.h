// Splits a shell script into commands and words. Nothing is run.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/value.h"

namespace trainargs {

/// Stands in a word's text for an expansion whose value only the shell could know.
inline constexpr char kUnknownPart = '\x01';

/// The offset of text that stands in a sourced file. Once expanded, it has that of the expansion.
inline constexpr std::uint32_t kElsewhere = UINT32_MAX;

struct Word {
  std::string text;                      // quotes removed, literal variables filled in
  std::vector<std::uint32_t> offsets{};  // where each byte of the text stands in the source
  Span span{};

  [[nodiscard]] bool is_known() const { return text.find(kUnknownPart) == std::string::npos; }
  /// The source of text[begin, end), if it stands there in one piece; else a span not to be edited.
  [[nodiscard]] Span span_of_part(std::size_t begin, std::size_t end) const;
};

using Command = std::vector<Word>;

/// Gives the text of the file that `source NAME` reads, if it can be had. The name's folder may be
/// a kUnknownPart.
using SourcedFiles = std::function<std::optional<std::string>(std::string_view name)>;

struct ShellContext {
  std::size_t offset = 0;  // of the text in its source
  SourcedFiles sourced{};
};

/// Every simple command, without its assignments and redirections. A variable is followed where it
/// was assigned on every path to its use. Throws ReadFailure.
[[nodiscard]] std::vector<Command> read_shell(std::string_view text, std::uint8_t source,
                                              const ShellContext& context = {});

struct ShellScript {
  std::vector<Command> commands;
  /// Words that take effect outside those commands: redirections, a command's environment, the
  /// lists of loops, and the values of variables that are used where they cannot be followed.
  std::vector<Word> other_words;
};

[[nodiscard]] ShellScript read_shell_script(std::string_view text, std::uint8_t source);

}  // namespace trainargs
