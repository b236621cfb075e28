// Columns of text, fitted to a width.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "secrets/redacted.h"

namespace trainargs {

/// Takes a long report piece by piece.
using Output = std::function<void(const Redacted&)>;

/// The cells that the text takes on a terminal: two for a Chinese character, none for an accent.
[[nodiscard]] std::size_t display_width(std::string_view text);

/// The text, with "..." for its middle if it is wider than `width`. Since a part of a token has no
/// telltale look, tokens are starred out first.
[[nodiscard]] std::string cut_to(std::string_view text, std::size_t width);

/// The paths without the folders that they all start with, and without a run's usual file name.
[[nodiscard]] std::vector<std::string> short_labels(std::span<const std::string> paths);

class Columns {
 public:
  static constexpr std::size_t kGap = 2;

  /// A column that wants `width`, and may be cut down to `least`.
  void add(std::size_t width, std::size_t least);
  void add(std::size_t width) { add(width, width); }
  void drop_last() { columns_.pop_back(); }
  [[nodiscard]] std::size_t count() const { return columns_.size(); }

  /// Cuts the widest columns until a line has at most `room`. False, with nothing changed, if that
  /// cannot be done.
  bool fit(std::size_t room);

  /// Cells beyond the last column are left out. No line break is added.
  [[nodiscard]] std::string line(std::span<const std::string> cells) const;

 private:
  struct Column {
    std::size_t width;
    std::size_t least;
  };

  std::vector<Column> columns_;
};

[[nodiscard]] std::size_t widest(std::span<const std::string> texts);

}  // namespace trainargs
