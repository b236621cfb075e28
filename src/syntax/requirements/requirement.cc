#include "syntax/requirements/requirement.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"

namespace trainargs {
namespace {

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, [](char c) {
            return is_word_character(c) || c == '-' || c == '.';
          })};
}

/// A repository at a release's tag is that release: git+https://host/transformers.git@v4.36.2
std::optional<VersionRange> versions_at(std::string_view url) {
  const std::string_view tag = last_part(url.substr(0, url.find('#')), '@');
  if (!tag.starts_with('v') || !contains(tag, ".")) return std::nullopt;
  return parse_specifier(concat("==", tag), Notation::pip);
}

/// The package that a bare URL installs, as far as its `egg` or its last part says.
std::string_view package_at(std::string_view url) {
  if (const std::size_t egg = url.find("egg="); egg != kNone)
    return leading_name(url.substr(egg + 4));
  const std::size_t path = url.find('/', url.find("://") + 3);
  if (path == kNone) return {};
  url = url.substr(path);
  url = url.substr(0, std::min({url.find_first_of("@#"), url.find(".git"), url.find("/archive/")}));
  if (url.ends_with('/')) url.remove_suffix(1);
  const std::string_view name = last_part(url, '/');
  return name.ends_with(".whl") ? name.substr(0, name.find('-')) : name;
}

/// What follows an option at the start of the line: `-r x`, `-rx`, `--requirement=x`.
std::optional<std::string_view> option_value(std::string_view line, std::string_view brief,
                                             std::string_view full) {
  for (const std::string_view option : {full, brief}) {
    if (!line.starts_with(option)) continue;
    line.remove_prefix(option.size());
    return trim(line.substr(line.starts_with('=') ? 1 : 0));
  }
  return std::nullopt;
}

}  // namespace

std::string normalized_package(std::string_view name) {
  return join(split(lower(name), "-_."), "-");
}

Span span_within(std::string_view text, std::string_view part) {
  if (part.empty()) return {};
  const auto begin = static_cast<std::size_t>(part.data() - text.data());
  return span_of(begin, begin + part.size(), 0);
}

bool is_fork_at(std::string_view url) {
  return !url.empty() && !among(split(lower(url), "/:"), "huggingface");
}

std::optional<Dependency> parse_requirement(std::string_view text, const Span& span) {
  const bool is_conditional = contains(text, ";");
  text = trim(text.substr(0, text.find(';')));
  std::string_view name = leading_name(text);
  std::string_view rest = trim(text.substr(name.size()));
  if (rest.starts_with('[') && contains(rest, "]")) rest = trim(rest.substr(rest.find(']') + 1));
  if (rest.starts_with('(') && rest.ends_with(')')) rest = rest.substr(1, rest.size() - 2);
  std::optional<VersionRange> versions;
  if (rest.starts_with('@')) {
    versions = versions_at(rest);
  } else if (contains(rest, "://")) {
    name = package_at(text);
    versions = versions_at(text);
  } else if (rest.empty() || contains("<>=!~", rest.substr(0, 1))) {
    versions = parse_specifier(rest, Notation::pip);
  } else {
    return std::nullopt;
  }
  if (name.empty() || !is_word_character(name[0])) return std::nullopt;
  const bool is_fork = (contains(text, "git+") || contains(text, "/archive/")) && is_fork_at(text);
  return Dependency{
      normalized_package(name), std::move(versions), span, {}, is_conditional, is_fork};
}

void read_requirement_line(std::string_view line, const Span& span, Dependencies& found) {
  line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
  for (const auto& [brief, full] : {std::pair{"-r", "--requirement"}, {"-c", "--constraint"}}) {
    if (const std::optional<std::string_view> path = option_value(line, brief, full)) {
      found.includes.emplace_back(*path);
      return;
    }
  }
  line = option_value(line, "-e", "--editable").value_or(line);
  if (line.starts_with('-') || line.starts_with('#')) return;
  line = line.substr(0, line.find(" --"));  // --hash
  if (std::optional<Dependency> dependency = parse_requirement(line, span))
    found.all.push_back(std::move(*dependency));
}

}  // namespace trainargs
