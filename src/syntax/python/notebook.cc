#include "syntax/python/notebook.h"

#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <algorithm>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/text.h"
#include "base/utf8.h"
#include "syntax/python/limits.h"
#include "syntax/python/notebook_layout.h"

namespace trainargs::python {
namespace {

class Appender : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Appender> {
 public:
  explicit Appender(std::string& out) : out_(out) {}
  // NOLINTNEXTLINE(readability-identifier-naming): RapidJSON's name
  bool String(const char* text, rapidjson::SizeType size, bool /*copy*/) {
    out_.append(text, size);
    return true;
  }

 private:
  std::string& out_;
};

std::string_view source_of(std::string_view json, const Cell& cell) {
  return json.substr(cell.json_begin, cell.json_end - cell.json_begin);
}

void append_source(std::string& code, std::string_view json, const CodeCell& source) {
  rapidjson::Reader reader;
  Appender appender(code);
  for (const std::string_view string : source.strings) {
    rapidjson::MemoryStream quoted(string.data() - 1, string.size() + 2);
    if (!reader.Parse(quoted, appender).IsError()) continue;
    const auto line = std::count(json.data(), string.data(), '\n') + 1;
    throw ReadFailure(Rule::syntax_error,
                      concat("the notebook's JSON is not valid in line ", std::to_string(line),
                             ": a string has a broken escape or a control character"));
  }
}

Notebook notebook_of(std::string_view json, std::span<const CodeCell> sources) {
  Notebook notebook;
  for (const CodeCell& source : sources) {
    Cell& cell = notebook.cells.emplace_back(source.cell);
    cell.begin = static_cast<std::uint32_t>(notebook.code.size());
    append_source(notebook.code, json, source);
    if (notebook.code.size() >= limits::kPythonBytes)
      fail_limit("the size of the notebook's code", limits::kPythonBytes);
    cell.end = static_cast<std::uint32_t>(notebook.code.size());
    notebook.code += '\n';
  }
  if (find_invalid_utf8(notebook.code) != kNone)
    throw ReadFailure(Rule::syntax_error, "the notebook's code is not valid UTF-8");
  return notebook;
}

/// The offset in the JSON of each byte of a cell's code, and of its end.
std::vector<std::size_t> places_of(std::string_view json, const CodeCell& source,
                                   std::string_view code) {
  constexpr std::size_t kUnitEscape = 6;
  std::vector<std::size_t> places;
  std::size_t at = 0;
  for (const std::string_view string : source.strings) {
    at = static_cast<std::size_t>(string.data() - json.data());
    for (const std::size_t end = at + string.size(); at < end;) {
      const bool is_unit = json.substr(at).starts_with("\\u");
      const std::size_t bytes = is_unit ? first_code_point(code.substr(places.size())).size : 1;
      places.insert(places.end(), bytes, at);
      if (is_unit)
        at += bytes == 4 ? 2 * kUnitEscape : kUnitEscape;
      else
        at += json[at] == '\\' ? 2U : 1U;
    }
  }
  places.push_back(at);
  return places;
}

/// What stands between two strings of the source's list, quotes included.
std::string_view separator_of(const CodeCell& source) {
  if (source.strings.size() < 2) return {};
  return {source.strings[0].data() + source.strings[0].size(), source.strings[1].data()};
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
  return notebook_of(json, code_cells_of(json));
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

Splices notebook_splices(std::string_view json, const Splices& of_code) {
  const std::vector<CodeCell> sources = code_cells_of(json);
  const Notebook notebook = notebook_of(json, sources);
  Splices of_json;
  const CodeCell* placed = nullptr;
  std::vector<std::size_t> places;
  for (const Splice& splice : of_code) {
    const Cell* cell = cell_at(notebook.cells, splice.begin);
    const CodeCell* source =
        cell ? &sources[static_cast<std::size_t>(cell - notebook.cells.data())] : nullptr;
    if (!source || source->strings.empty()) continue;
    if (std::exchange(placed, source) != source)
      places = places_of(json, *source, std::string_view(notebook.code).substr(cell->begin));
    const auto place = [&](std::size_t at) {
      return places[std::min(at - cell->begin, places.size() - 1)];
    };
    of_json.push_back({place(splice.begin), place(splice.end)});
    append_code(of_json.back().text, splice.text, separator_of(*source));
  }
  return of_json;
}

}  // namespace trainargs::python
