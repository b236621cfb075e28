// One editor for each syntax. Each gives no splices for what it cannot spell.
#pragma once

#include <string>
#include <string_view>

#include "syntax/editor.h"

namespace trainargs {

struct Editor {
  Splices (*replace)(std::string_view text, const Span& value, const Value& replacement);
  Splices (*remove)(std::string_view text, const Place& place);
  Splices (*add)(std::string_view text, const Place& after, const Mapping& entries);
  /// Null where the syntax has no such edit.
  Splices (*strip)(std::string_view text, const Place& place) = nullptr;
  /// Whether it knows where a value ends that it could not replace, such as that of a bare switch.
  bool bounds_every_value = false;
};

extern const Editor kJsonEditor;
extern const Editor kYamlEditor;
extern const Editor kShellEditor;
extern const Editor kPythonEditor;

inline constexpr std::string_view kWhiteSpace = " \t\r\n";

/// What goes between the key at the offset and one that is to follow: a line break with the key's
/// indentation if it starts its line, and else a space.
[[nodiscard]] std::string gap_like(std::string_view text, std::size_t key);

/// Whether the text needs no quotes in a shell, nor for its characters in YAML.
[[nodiscard]] bool is_simple_word(std::string_view text);

/// A simple word, in the quotes that the `old` text had.
[[nodiscard]] std::string quoted_like(std::string_view old, std::string_view word);

}  // namespace trainargs
