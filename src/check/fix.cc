#include "check/fix.h"

#include <algorithm>
#include <map>
#include <optional>

#include "read/yaml_scalar.h"
#include "value/json_text.h"
#include "value/text.h"

namespace trainargs {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

struct Splice {
  std::size_t begin;
  std::size_t end;
  std::string text{};
};

bool is_simple_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return is_word_character(c) || c == ','; });
}

/// The value in the file's syntax, quoted as the old one was where that can be.
std::string spelled(const Value& value, Syntax syntax, std::string_view old) {
  if (value.real() && syntax == Syntax::yaml) return yaml_float_text(float_text(*value.real()));
  if (value.boolean() && syntax == Syntax::shell) return *value.boolean() ? "True" : "False";
  if (syntax == Syntax::json || !is_simple_word(value.text())) return json_line(value);
  if (old.starts_with('\'')) return concat("'", value.text(), "'");
  const bool misread = syntax == Syntax::yaml && resolve_plain_scalar(value.text()) != value;
  return old.starts_with('"') || misread ? json_line(value) : std::string(value.text());
}

std::optional<Splice> replace(const Source& source, const Edit& edit) {
  const std::string_view text = source.text;
  const std::string_view old = text.substr(edit.span.begin, edit.span.end - edit.span.begin);
  Splice splice{edit.span.begin, edit.span.end, spelled(edit.replacement, source.syntax, old)};
  if (source.syntax != Syntax::yaml) return splice;
  const bool block_list = old.starts_with("- ");
  if ((block_list || old.starts_with('[')) && contains(old, "#"))
    return std::nullopt;  // comments must survive
  if (block_list) {       // the value moves up to its key
    const std::size_t colon = text.find_last_not_of(" \t\r\n", splice.begin - 1);
    const std::size_t line = line_start(text, colon);
    if (colon == kNone || text[colon] != ':' || contains(text.substr(line, colon - line), "#"))
      return std::nullopt;
    splice = {colon + 1, splice.end, concat(" ", splice.text)};
  }
  // Inside brackets a comma would end the value.
  const std::size_t next = text.find_first_not_of(" \t", splice.end);
  if (next != kNone && contains(",}]", text.substr(next, 1)) && contains(splice.text, ",")) {
    splice.text = json_line(edit.replacement);
  }
  return splice;
}

std::optional<Splice> remove(const Source& source, const Span& span) {
  const std::string_view text = source.text;
  constexpr std::string_view kSpace = " \t\r\n";
  std::size_t begin = span.begin - (span.form == Form::quoted ? 1 : 0);
  if (source.syntax == Syntax::shell) {
    if (begin < 3 || text.substr(begin - 2, 2) != "--" ||
        !contains(kSpace, text.substr(begin - 3, 1)))
      return std::nullopt;
    // With the gap before it, continuation and all, so that the command goes on or ends as it did.
    return Splice{text.find_last_not_of(" \t\r\n\\", begin - 3) + 1, span.end};
  }
  const std::size_t before = begin == 0 ? kNone : text.find_last_not_of(kSpace, begin - 1);
  const std::size_t after = text.find_first_not_of(kSpace, span.end);
  if (after != kNone && text[after] == ',') {
    return Splice{begin, std::min(text.find_first_not_of(kSpace, after + 1), text.size())};
  }
  if (after != kNone && text[after] == '}')
    return Splice{text[before] == ',' ? before : begin, span.end};
  const std::size_t line_begin = begin == 0 ? 0 : text.find_last_of("\r\n", begin - 1) + 1;
  const std::size_t line_end = std::min(text.find('\n', span.end), text.size() - 1) + 1;
  if (!trim(text.substr(line_begin, begin - line_begin)).empty() ||
      !trim(text.substr(span.end, line_end - span.end)).empty()) {
    return std::nullopt;
  }
  return Splice{line_begin, line_end};
}

std::optional<Splice> splice_for(const Source& source, const Edit& edit) {
  if (edit.span.source != 0) return std::nullopt;
  if (edit.kind == Edit::Kind::value) return replace(source, edit);
  if (edit.kind == Edit::Kind::remove_entry) return remove(source, edit.span);
  return Splice{edit.span.begin, edit.span.end, std::string(edit.replacement.text())};
}

}  // namespace

Fixed apply_fixes(const Source& source, const Diagnostics& findings, bool unsafe_too) {
  Fixed fixed;
  std::map<std::size_t, Splice> accepted;  // by their end
  const auto is_free = [&](const Splice& splice) {
    const auto next = accepted.lower_bound(splice.begin);
    return next == accepted.end() || next->second.begin > splice.end;
  };
  for (const Diagnostic& finding : findings.all()) {
    if (finding.fix.empty() || (!finding.fix_is_safe && !unsafe_too)) continue;
    std::vector<Splice> splices;
    for (const Edit& edit : finding.fix) {
      if (std::optional<Splice> splice = splice_for(source, edit); splice && is_free(*splice)) {
        splices.push_back(std::move(*splice));
      }
    }
    if (splices.size() != finding.fix.size()) continue;
    for (Splice& splice : splices) accepted.emplace(splice.end, std::move(splice));
    ++fixed.count;
  }
  std::size_t copied = 0;
  for (const auto& [end, splice] : accepted) {
    fixed.text.append(source.text, copied, splice.begin - copied) += splice.text;
    copied = end;
  }
  fixed.text.append(source.text, copied);
  return fixed;
}

}  // namespace trainargs
