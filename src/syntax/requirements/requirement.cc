#include "syntax/requirements/requirement.h"

#include <algorithm>

#include "base/not_found.h"
#include "base/text.h"
#include "syntax/requirements/package_url.h"

namespace trainargs {
namespace {

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::ranges::find_if_not(text, [](char c) {
            return is_word_character(c) || c == '-' || c == '.';
          })};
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

/// `conda list --export` writes `name=version=build`.
bool is_conda_export(std::string_view line) {
  return std::ranges::count(line, '=') == 2 && split(line, "=").size() == 3 &&
         line.find_first_of("<>!~;/ ") == kNone;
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

Dependency with_specifier(std::string_view name, std::string_view specifier, Notation notation,
                          const Span& span) {
  return {normalized_package(name), parse_specifier(specifier, notation), span,
          std::string(trim(specifier))};
}

Dependency at_version(std::string_view name, std::string_view version, const Span& span) {
  if (version.empty()) return {normalized_package(name), std::nullopt, span};
  return with_specifier(name, concat("==", version), Notation::pip, span);
}

std::optional<Dependency> parse_requirement(std::string_view text, const Span& span) {
  const bool is_conditional = contains(text, ";");
  text = trim(text.substr(0, text.find(';')));
  const std::string_view name = leading_name(text);
  std::string_view rest = trim(text.substr(name.size()));
  if (rest.starts_with('[') && contains(rest, "]")) rest = trim(rest.substr(rest.find(']') + 1));
  if (rest.starts_with('(') && rest.ends_with(')')) rest = rest.substr(1, rest.size() - 2);
  Dependency found;
  if (rest.starts_with('@')) {
    found = at_url(name, trim(rest.substr(1)), span);
  } else if (contains(rest, "://") || names_package_file(text)) {
    found = at_url({}, text, span);
  } else if (rest.empty() || (!is_letter(rest[0]) && rest[0] != '/')) {
    found = with_specifier(name, rest, Notation::pip, span);
  }
  if (found.package.empty() || !is_word_character(found.package[0])) return std::nullopt;
  found.is_conditional = is_conditional;
  return found;
}

Dependency parse_conda_requirement(std::string_view text, const Span& span) {
  text = last_part(text, ':');
  const std::string_view name = text.substr(0, text.find_first_of(" <>=!~["));
  std::string_view versions = trim(text.substr(name.size()));
  // A build's name may follow an exact version.
  if (const std::size_t number = versions.find_first_not_of('=');
      number != kNone && is_digit(versions[number]) && versions.find_first_of(",|") == kNone) {
    versions = versions.substr(0, versions.find_first_of("= ", number));
  }
  return with_specifier(name, versions, Notation::conda, span);
}

void read_requirement_line(std::string_view line, const Span& span, Dependencies& found) {
  line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
  for (const auto& [brief, full] : {std::pair{"-r", "--requirement"}, {"-c", "--constraint"}}) {
    if (const std::optional<std::string_view> path = option_value(line, brief, full)) {
      found.includes.push_back({std::string(*path), span});
      return;
    }
  }
  line = option_value(line, "-e", "--editable").value_or(line);
  if (line.starts_with('-') || line.starts_with('#')) return;
  line = line.substr(0, line.find(" --"));  // --hash
  std::optional<Dependency> dependency =
      is_conda_export(line) ? parse_conda_requirement(line, span) : parse_requirement(line, span);
  if (dependency) found.all.push_back(std::move(*dependency));
}

}  // namespace trainargs
