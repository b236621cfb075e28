#include "syntax/requirements/toml_file.h"

#include <algorithm>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {

TomlFile::TomlFile(std::string_view text) : text_(text) {
  // toml++ recurses for each part of a dotted key, without a limit.
  constexpr std::ptrdiff_t kMostDots = 500;
  for (std::size_t at = 0; at < text.size(); at += lines_.back().size() + 1) {
    lines_.push_back(text.substr(at, text.find('\n', at) - at));
    if (std::ranges::count(lines_.back(), '.') > kMostDots)
      fail_limit("the number of dots in a line", kMostDots, span_of(at, at + 1, 0));
  }
  // Its test for white space is undefined for some other characters, and requirements are ASCII.
  std::string ascii(text);
  std::ranges::replace_if(
      ascii, [](char c) { return static_cast<unsigned char>(c) > '\x7F'; }, '_');
  try {
    root_ = toml::parse(ascii);
  } catch (const toml::parse_error& error) {
    const std::size_t number = std::min<std::size_t>(error.source().begin.line, lines_.size());
    throw ReadFailure(Rule::syntax_error, concat("invalid TOML: ", error.description()), {},
                      span_within(text, line(number)));
  }
}

std::string_view TomlFile::line(std::size_t number) const {
  constexpr std::size_t kLongestLine = 4000;
  if (number == 0 || number > lines_.size()) return {};
  return trim(lines_[number - 1].substr(0, kLongestLine));
}

Span TomlFile::span(TomlView node) const {
  const std::string_view whole = line(node ? node.node()->source().begin.line : 0);
  const std::string_view content = toml_text(node);
  const std::size_t at = content.empty() ? kNone : whole.find(content);
  return span_within(text_, at == kNone ? whole : whole.substr(at, content.size()));
}

std::vector<TomlView> toml_items(TomlView node) {
  std::vector<TomlView> items;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& item : *array) items.emplace_back(item);
  } else if (node) {
    items.push_back(node);
  }
  return items;
}

std::vector<std::pair<std::string_view, TomlView>> toml_members(TomlView node) {
  constexpr std::size_t kLongestName = 100;
  std::vector<std::pair<std::string_view, TomlView>> members;
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table)
      members.emplace_back(key.str().substr(0, kLongestName), TomlView(value));
  }
  return members;
}

}  // namespace trainargs
