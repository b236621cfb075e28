#include "syntax/editor.h"

#include <algorithm>

#include "base/text.h"
#include "syntax/editors.h"
#include "syntax/python/notebook.h"

namespace trainargs {
namespace {

Syntax syntax_at(const Source& source, const Span& span) {
  const auto part = std::ranges::find_if(source.embedded, [&](const Embedded& one) {
    return one.span.begin <= span.begin && span.begin < one.span.end;
  });
  return part == source.embedded.end() ? source.syntax : part->syntax;
}

const Editor* editor_for(const Source& source, const Span& span) {
  switch (syntax_at(source, span)) {
    case Syntax::python: return &kPythonEditor;
    case Syntax::json: return &kJsonEditor;
    case Syntax::yaml: return &kYamlEditor;
    case Syntax::shell: return &kShellEditor;
    case Syntax::markdown:
    case Syntax::pickle: break;
  }
  return nullptr;
}

bool is_editable(const Span& span) { return span.known && span.form != Form::block; }

Splices splices_at(const Editor& editor, std::string_view text, const Edit& edit,
                   const Place& place) {
  if (!is_editable(edit.kind == Edit::Kind::replace ? place.value : place.key)) return {};
  const bool is_bounded = is_editable(place.value) || editor.bounds_every_value;
  switch (edit.kind) {
    case Edit::Kind::replace: return editor.replace(text, place.value, edit.replacement);
    case Edit::Kind::remove: return is_bounded ? editor.remove(text, place) : Splices();
    case Edit::Kind::strip:
      return editor.strip && is_editable(place.value) ? editor.strip(text, place) : Splices();
    case Edit::Kind::add:
      return is_bounded ? editor.add(text, place, *edit.replacement.mapping()) : Splices();
    case Edit::Kind::rename:
    case Edit::Kind::rewrite:
    case Edit::Kind::respell: break;
  }
  // A key's span leaves out its quotes or dashes, so a name is the same in every syntax.
  return {{place.key.begin, place.key.end, std::string(edit.replacement.text())}};
}

}  // namespace

std::string gap_like(std::string_view text, std::size_t key) {
  const std::size_t line = line_start(text, key);
  const std::string_view indent = text.substr(line, key - line);
  if (!trim(indent).empty()) return " ";
  return concat(contains(text, "\r\n") ? "\r\n" : "\n", indent);
}

bool is_simple_word(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return is_word_character(c) || c == ','; });
}

std::string quoted_like(std::string_view old, std::string_view word) {
  const std::string_view quote =
      old.starts_with('\'') || old.starts_with('"') ? old.substr(0, 1) : "";
  return concat(quote, word, quote);
}

std::vector<Edit> rewrites(const Splices& splices, const std::string& file) {
  std::vector<Edit> edits;
  edits.reserve(splices.size());
  for (const auto& [begin, end, text] : splices)
    edits.push_back({Edit::Kind::rewrite, {{span_of(begin, end, 0), {}}}, text, file});
  return edits;
}

Splices splices_for(const Source& source, std::span<const Edit> edits) {
  Splices all;
  for (const Edit& edit : edits) {
    const Editor* editor = editor_for(source, edit.span());
    if (!editor) return {};
    for (const Place& place : edit.places) {
      if ((place.key.known ? place.key : place.value).source != edit.span().source) return {};
      const Splices some = splices_at(*editor, source.text, edit, place);
      if (some.empty()) return {};
      all.insert(all.end(), some.begin(), some.end());
    }
  }
  return all;
}

std::string edited_file(const Source& source, Splices splices) {
  if (!source.notebook) return spliced(source.text, std::move(splices));
  const std::string& outline = source.notebook->outline;
  return spliced(outline, python::notebook_splices(outline, in_order(std::move(splices))));
}

}  // namespace trainargs
