#include "report/table.h"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "base/utf8.h"
#include "project/walk.h"

namespace trainargs {
namespace {

using Range = std::pair<char32_t, char32_t>;

/// The large blocks of Unicode's wide characters, and of those that combine with the one before.
constexpr std::array<Range, 9> kWide{{{0x1100, 0x115F},
                                      {0x2E80, 0xA4CF},
                                      {0xAC00, 0xD7A3},
                                      {0xF900, 0xFAFF},
                                      {0xFE30, 0xFE6F},
                                      {0xFF01, 0xFF60},
                                      {0xFFE0, 0xFFE6},
                                      {0x1F300, 0x1FAFF},
                                      {0x20000, 0x3FFFD}}};
constexpr std::array<Range, 3> kCombining{{{0x0300, 0x036F}, {0x200B, 0x200D}, {0xFE00, 0xFE0F}}};

std::size_t width_of(char32_t point) {
  const auto holds = [&](const Range& range) {
    return point >= range.first && point <= range.second;
  };
  if (std::ranges::any_of(kCombining, holds)) return 0;
  return std::ranges::any_of(kWide, holds) ? 2 : 1;
}

/// The bytes of the longest start that has at most `width`.
std::size_t start_within(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  while (end < text.size()) {
    const CodePoint point = first_code_point(text.substr(end));
    if (width_of(point.value) > width) break;
    width -= width_of(point.value);
    end += point.size;
  }
  return end;
}

}  // namespace

std::size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return text.size();
  std::size_t width = 0;
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    width += width_of(point.value);
    text.remove_prefix(point.size);
  }
  return width;
}

std::string cut_to(std::string_view text, std::size_t width) {
  constexpr std::string_view kDots = "...";
  if (display_width(text) <= width) return std::string(text);
  const std::string safe = redact(std::string(text)).text();
  const std::size_t kept = width - std::min(width, kDots.size());
  const std::string_view head = std::string_view(safe).substr(0, start_within(safe, kept / 2));
  const std::size_t room = kept - display_width(head);
  std::string_view tail = std::string_view(safe).substr(head.size());
  tail.remove_prefix(start_within(tail, display_width(tail) - std::min(room, display_width(tail))));
  if (display_width(tail) > room) tail.remove_prefix(first_code_point(tail).size);
  return concat(head, kDots, tail);
}

std::vector<std::string> short_labels(std::span<const std::string> paths) {
  std::vector<std::string_view> names(paths.begin(), paths.end());
  for (std::string_view& name : names) {
    const std::string_view file = last_part(name, '/');
    if (among({kPickleName, kOutputName}, file) && name.size() > file.size() + 1)
      name.remove_suffix(file.size() + 1);
  }
  std::string_view shared = names.size() < 2 ? "" : names[0];
  for (const std::string_view name : names) {
    shared = {shared.begin(), std::ranges::mismatch(shared, name).in1};
  }
  const std::size_t folders = shared.rfind('/') + 1;
  std::vector<std::string> labels;
  labels.reserve(names.size());
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const std::string_view name : names) ++uses[name];
  for (std::size_t i = 0; i < names.size(); ++i) {
    // A pickle and the JSON beside it must not get one name.
    const std::string_view name = uses[names[i]] > 1 ? paths[i] : names[i];
    labels.push_back(printable(name.substr(folders)));
  }
  return labels;
}

void Columns::add(std::size_t width, std::size_t least) {
  columns_.push_back({width, std::min(width, least)});
}

bool Columns::fit(std::size_t room) {
  const auto capped = [](const Column& column, std::size_t cap) {
    return std::clamp(cap, column.least, column.width);
  };
  const auto fits = [&](std::size_t cap) {
    std::size_t sum = 0;
    for (const Column& column : columns_) sum += capped(column, cap) + kGap;
    return sum <= room + kGap;
  };
  if (!fits(0)) return false;
  std::size_t cap = room;
  while (!fits(cap)) --cap;
  for (Column& column : columns_) column.width = capped(column, cap);
  return true;
}

std::string Columns::line(std::span<const std::string> cells) const {
  std::string line;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const std::string cell = cut_to(cells[i], columns_[i].width);
    line += cell;
    if (i + 1 < columns_.size()) line.append(columns_[i].width + kGap - display_width(cell), ' ');
  }
  return line;
}

std::size_t widest(std::span<const std::string> texts) {
  std::size_t width = 0;
  for (const std::string& text : texts) width = std::max(width, display_width(text));
  return width;
}

}  // namespace trainargs
