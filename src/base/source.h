// The text that spans point into.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/cell.h"
#include "base/value.h"

namespace trainargs {

enum class Syntax : std::uint8_t { pickle, json, yaml, shell, markdown, python };

/// How a text file was saved, so that a fix can save it the same way.
struct Encoding {
  std::uint8_t unit_size = 1;  // UTF-8, UTF-16 or UTF-32
  bool big_endian = false;
  bool byte_order_mark = false;
};

/// What must not be shown of a source. Its reader fills this in (secrets/secrets.h).
struct Secrets {
  std::vector<std::string> values{};  // those long enough to be searched for
  std::vector<Span> places{};         // of the values that were taken out of the tree
};

/// The text of a notebook's source is the code of its cells.
struct NotebookFile {
  std::string outline;  // its JSON without outputs, on which edits are tried
  std::vector<Cell> cells;
};

/// A part of a notebook or a page that is in another syntax.
struct Embedded {
  Span span;
  Syntax syntax;
};

struct Source {
  std::string path;
  Syntax syntax = Syntax::pickle;
  std::string text{};  // in UTF-8, without a byte order mark; empty for a pickle
  Encoding encoding{};
  Secrets secrets{};
  std::optional<NotebookFile> notebook{};
  std::vector<Embedded> embedded{};
};

/// The file itself, then each file that it links to. Span::source is an index into it.
using Sources = std::vector<Source>;

struct Position {
  std::size_t line = 0;    // from 1
  std::size_t column = 0;  // from 1, in characters
  std::size_t line_begin = 0;
  std::size_t line_end = 0;    // before the line break
  const Cell* cell = nullptr;  // of a notebook; the line then counts from its start
};

/// Finds positions in one text. Asked in rising order, it passes over the text only once.
class Locator {
 public:
  explicit Locator(std::string_view text, std::span<const Cell> cells = {})
      : text_(text), cells_(cells) {}
  explicit Locator(const Source& source);
  [[nodiscard]] Position locate(std::size_t offset);

 private:
  std::string_view text_;
  std::span<const Cell> cells_;
  Position last_;
  std::size_t offset_ = 0;
};

/// "train.py:3", or "fit.ipynb:cell 2:3".
[[nodiscard]] std::string place_of(std::string_view path, Locator locator, const Span& span);

[[nodiscard]] std::string_view text_at(const Sources& sources, const Span& span);

}  // namespace trainargs
