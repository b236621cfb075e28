#include "base/source.h"

#include <algorithm>

#include "base/text.h"
#include "base/utf8.h"

namespace trainargs {

Locator::Locator(const Source& source) : text_(source.text) {
  if (source.notebook) cells_ = source.notebook->cells;
}

Position Locator::locate(std::size_t offset) {
  offset = std::min(offset, text_.size());
  const Cell* cell = cell_at(cells_, offset);
  const auto enter_line = [&](std::size_t line, std::size_t begin) {
    std::size_t end = std::min(begin, text_.size());
    while (end < text_.size() && text_[end] != '\n' && text_[end] != '\r') ++end;
    last_ = {line, 1, begin, end, cell};
    offset_ = begin;
  };
  if (last_.line == 0 || offset < offset_ || cell != last_.cell)
    enter_line(1, cell ? cell->begin : 0);
  while (offset > last_.line_end) {
    const std::size_t next = last_.line_end + (text_.substr(last_.line_end, 2) == "\r\n" ? 2 : 1);
    if (offset < next) break;
    enter_line(last_.line + 1, next);
  }
  last_.column += count_code_points(text_.substr(offset_, offset - offset_));
  offset_ = offset;
  return last_;
}

std::string place_of(std::string_view path, Locator locator, const Span& span) {
  if (!span.known) return std::string(path);
  const Position at = locator.locate(span.begin);
  return concat(path, at.cell ? concat(":cell ", std::to_string(at.cell->number)) : "", ":",
                std::to_string(at.line));
}

std::string_view text_at(const Sources& sources, const Span& span) {
  if (!span.known || span.source >= sources.size()) return {};
  const std::string_view text = sources[span.source].text;
  return text.substr(std::min<std::size_t>(span.begin, text.size()), span.end - span.begin);
}

}  // namespace trainargs
