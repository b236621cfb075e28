#include "syntax/python/notebook.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "base/utf8.h"
#include "syntax/python/json_cursor.h"
#include "syntax/python/limits.h"

namespace trainargs::python {
namespace {

/// Where a cell's code stands in the JSON.
struct Layout {
  std::vector<std::size_t> places;  // of each byte of the code
  std::vector<std::size_t> quotes;  // of the closing quote of each string
  std::string_view separator;       // between two strings of its list, quotes included
};

/// A source is one string, or a list with one for each line.
void take_source(std::string_view json, JsonCursor& cursor, std::string& code, Layout* layout) {
  const auto take_string = [&] {
    if (layout && cursor.peek() == '"' && layout->quotes.size() == 1) {
      layout->separator = json.substr(layout->quotes[0], cursor.offset() + 1 - layout->quotes[0]);
    }
    cursor.append_string(code, layout ? &layout->places : nullptr);
    if (layout) layout->quotes.push_back(cursor.offset() - 1);
  };
  if (cursor.peek() == '"') return take_string();
  cursor.elements(take_string);
}

void take_cell(std::string_view json, JsonCursor& cursor, std::uint32_t number,
               Notebook& notebook) {
  bool is_code = false;
  Cell cell{number};
  const auto narrow = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
  cursor.members([&](std::string_view key) {
    if (key == "cell_type") {
      is_code = cursor.raw_string() == "code";
      return;
    }
    if (key != "source" || cursor.peek() == 'n') return cursor.skip_value();
    cell.json_begin = narrow(cursor.offset());
    cell.first_line = narrow(cursor.line());
    cursor.skip_value();
    cell.json_end = narrow(cursor.offset());
    cell.last_line = narrow(cursor.line());
  });
  if (!is_code || cell.json_begin == 0) return;
  std::string& code = notebook.code;
  cell.begin = narrow(code.size());
  JsonCursor at_source(json, cell.json_begin);
  take_source(json, at_source, code, nullptr);
  if (code.size() >= limits::kPythonBytes) {
    fail_limit("the size of the notebook's code", limits::kPythonBytes);
  }
  cell.end = narrow(code.size());
  notebook.cells.push_back(cell);
  code += '\n';
}

std::string_view source_of(std::string_view json, const Cell& cell) {
  return json.substr(cell.json_begin, cell.json_end - cell.json_begin);
}

bool names_another_language(JsonCursor& cursor) {
  bool other = false;
  cursor.members([&](std::string_view section) {
    if (!among({"kernelspec", "language_info"}, section) || cursor.peek() != '{') {
      return cursor.skip_value();
    }
    cursor.members([&](std::string_view key) {
      if (key != (section == "kernelspec" ? "language" : "name") || cursor.peek() != '"') {
        return cursor.skip_value();
      }
      const std::string language = lower(cursor.raw_string());
      other = !language.empty() && !contains(language, "python");
    });
  });
  return other;
}

void append_code(std::string& json, std::string_view code, std::string_view separator) {
  for (const char c : code) {
    if (c == '\n') {
      (json += "\\n") += separator;
    } else if (static_cast<unsigned char>(c) < ' ') {
      json += unicode_escape(static_cast<char32_t>(c));
    } else {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
  }
}

}  // namespace

bool is_notebook(std::string_view path) { return lower(path).ends_with(".ipynb"); }

Notebook read_notebook(std::string_view json) {
  if (json.size() > limits::kNotebookBytes) {
    fail_limit("the size of the notebook", limits::kNotebookBytes);
  }
  Notebook notebook;
  bool is_foreign = false;
  JsonCursor cursor(json, json.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  cursor.members([&](std::string_view key) {
    if (key == "cells") {
      std::uint32_t number = 0;
      cursor.elements([&] { take_cell(json, cursor, ++number, notebook); });
    } else if (key == "metadata" && cursor.peek() == '{') {
      is_foreign = names_another_language(cursor);
    } else {
      cursor.skip_value();
    }
  });
  if (cursor.peek() != '\0') cursor.fail("more follows the notebook's end");
  if (find_invalid_utf8(notebook.code) != std::string_view::npos) {
    throw ReadFailure(Rule::syntax_error, "the notebook's code is not valid UTF-8");
  }
  return is_foreign ? Notebook() : std::move(notebook);
}

std::string outline_of(std::string_view json, std::span<const Cell> cells) {
  std::string outline = R"({"cells":[)";
  for (const Cell& cell : cells) {
    outline += &cell == cells.data() ? "" : ",";
    outline += R"({"cell_type":"code","source":)";
    (outline += source_of(json, cell)) += '}';
  }
  return outline += "]}";
}

std::string edit_notebook(std::string_view json, std::span<const CodeChange> changes) {
  const std::vector<Cell> cells = read_notebook(json).cells;
  std::string edited;
  std::size_t copied = 0;
  const Cell* cell = nullptr;
  Layout layout;
  for (const CodeChange& change : changes) {
    if (const Cell* holder = cell_at(cells, change.begin); holder != cell) {
      cell = holder;
      layout = {};
      std::string code;
      JsonCursor cursor(json, cell->json_begin);
      take_source(json, cursor, code, &layout);
    }
    if (!cell || layout.quotes.empty()) continue;
    const auto place = [&](std::size_t offset) {
      offset -= cell->begin;
      return offset < layout.places.size() ? layout.places[offset] : layout.quotes.back();
    };
    edited += json.substr(copied, place(change.begin) - copied);
    append_code(edited, change.text, layout.separator);
    copied = place(change.end);
  }
  return edited += json.substr(copied);
}

}  // namespace trainargs::python
