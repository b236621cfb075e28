#include <algorithm>

#include "base/json_text.h"
#include "base/not_found.h"
#include "base/text.h"
#include "syntax/editors.h"
#include "syntax/python/rewrites.h"

namespace trainargs {
namespace {

constexpr std::string_view kBlanks = " \t";

Splices replace_in_python(std::string_view text, const Span& value, const Value& replacement) {
  const std::string_view old = text.substr(value.begin, value.end - value.begin);
  // A name or a calculation says more than its value, and comments must survive.
  if (value.form == Form::plain || (value.form != Form::quoted && contains(old, "#"))) return {};
  return {{value.begin, value.end, python::python_literal(replacement, old)}};
}

std::size_t skip_blanks(std::string_view text, std::size_t at) {
  return std::min(text.find_first_not_of(kBlanks, at), text.size());
}

/// Takes the whole lines if nothing else is on them, and leaves a comment where it stands.
Splices remove_lines(std::string_view text, std::size_t begin, std::size_t end) {
  const std::size_t line = line_start(text, begin);
  end = skip_blanks(text, end);
  if (skip_blanks(text, line) != begin) return {};
  if (text.substr(end).starts_with('#')) return {{begin, end}};
  if (end < text.size() && text[end] != '\r' && text[end] != '\n') return {};
  return {{line, std::min(text.find('\n', end), text.size() - 1) + 1}};
}

/// `args.key = value` or `options["key"] = value`.
Splices remove_statement(std::string_view text, std::size_t accessor, std::size_t end) {
  std::size_t begin = accessor;
  while (begin > 0 && is_word_character(text[begin - 1])) --begin;
  const bool assigns_twice = std::ranges::count(text.substr(begin, end - begin), '=') > 1;
  return assigns_twice ? Splices() : remove_lines(text, begin, end);
}

Splices remove_in_python(std::string_view text, const Place& place) {
  const std::size_t begin = place.key.begin - (place.key.form == Form::quoted ? 1 : 0);
  const std::size_t end = place.value.end;
  const std::size_t before = begin == 0 ? kNone : text.find_last_not_of(kBlanks, begin - 1);
  if (before == kNone || end < begin) return {};
  if (place.value.form != Form::quoted && contains(text.substr(begin, end - begin), "#")) return {};
  if (text[before] == '.' || text[before] == '[') return remove_statement(text, before, end);
  const std::size_t after = std::min(text.find_first_not_of(kWhiteSpace, end), text.size());
  const bool has_comma = text.substr(after).starts_with(',');
  const std::size_t whole_end = has_comma ? after + 1 : end;
  if (Splices lines = remove_lines(text, begin, whole_end); !lines.empty()) return lines;
  if (!has_comma) return {{text[before] == ',' ? before : begin, end}};
  const std::size_t next = skip_blanks(text, whole_end);
  const bool ends_line = text.substr(next, 1).find_first_of("\r\n#") == 0;
  return {ends_line ? Splice{before + 1, whole_end} : Splice{begin, next}};
}

/// After a keyword, or after a key of a dict.
Splices add_in_python(std::string_view text, const Place& after, const Mapping& entries) {
  const bool is_in_dict = after.key.form == Form::quoted;
  const std::size_t begin = after.key.begin - (is_in_dict ? 1 : 0);
  if (begin == 0 || text[begin - 1] == '.' || text[begin - 1] == '[') return {};  // an assignment
  const std::string_view like = is_in_dict ? text.substr(begin) : "";
  std::string added;
  for (const Entry& entry : entries) {
    added += concat(
        ",", gap_like(text, begin),
        is_in_dict ? concat(python::python_literal(entry.key, like), ": ") : concat(entry.key, "="),
        python::python_literal(entry.value, like));
  }
  return {{after.value.end, after.value.end, std::move(added)}};
}

}  // namespace

std::string python::python_literal(const Value& value, std::string_view like) {
  if (value.is_null()) return "None";
  if (value.boolean()) return *value.boolean() ? "True" : "False";
  std::vector<std::string> parts;
  if (const List* list = value.list()) {
    for (const Value& item : *list) parts.push_back(python_literal(item, like));
    return concat("[", join(parts, ", "), "]");
  }
  if (const Mapping* mapping = value.mapping()) {
    for (const Entry& entry : *mapping) {
      parts.push_back(
          concat(python_literal(entry.key, like), ": ", python_literal(entry.value, like)));
    }
    return concat("{", join(parts, ", "), "}");
  }
  const bool keeps_quotes = like.starts_with('\'') && is_simple_word(value.text());
  return keeps_quotes ? quoted_like(like, value.text()) : json_line(value);
}

constinit const Editor kPythonEditor{replace_in_python, remove_in_python, add_in_python};

}  // namespace trainargs
