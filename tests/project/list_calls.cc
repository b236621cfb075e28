// Prints every call in the Python files and notebooks that standard input names, a line for each
// file. tools/differential/python_ast.py holds that against Python's own parser.
#include <fstream>
#include <iostream>
#include <sstream>

#include "base/failure.h"
#include "base/json_text.h"
#include "project/index/module.h"
#include "syntax/encoding.h"
#include "syntax/python/magics.h"
#include "syntax/python/notebook.h"
#include "syntax/python/tree.h"

namespace trainargs::python {
namespace {

Value number(std::size_t offset) { return static_cast<std::int64_t>(offset); }

/// Each call as its begin, its end, and for each argument its keyword, "*", "**" or "".
Value calls_in(std::string_view text, const Span& span, bool is_ipython) {
  Tree tree{text};
  try {
    std::ignore = parse({text, span, is_ipython}, tree);
  } catch (const ReadFailure&) {
    return {};
  }
  if (!tree.faults.empty()) return {};
  List calls;
  for (NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != Kind::call) continue;
    List call{number(tree[node].begin - span.begin), number(tree[node].end - span.begin)};
    for (const NodeId argument : tree.children(node, 1)) {
      const Kind kind = tree.kind(argument);
      const std::string_view stars = kind == Kind::starred          ? "*"
                                     : kind == Kind::double_starred ? "**"
                                                                    : "";
      call.emplace_back(kind == Kind::keyword ? tree.text_of(tree.child(argument)) : stars);
    }
    calls.emplace_back(std::move(call));
  }
  return calls;
}

/// Where each keyword of a class's call begins and ends, and its value if that is known.
Value keywords_in(const Program& program) {
  List keywords;
  for (const Object& object : program.objects) {
    for (const Entry& entry : object.keywords) {
      const Span& span = entry.value.span();
      if (holds_unknown(entry.value) || span.form == Form::block || span.form == Form::plain)
        continue;
      keywords.emplace_back(List{number(span.begin), number(span.end), entry.value});
    }
  }
  return keywords;
}

Value describe(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  List pieces;
  if (path.ends_with(".ipynb")) {
    const Notebook notebook = read_notebook(bytes.view());
    for (const Cell& cell : notebook.cells) {
      const CellBody body = body_of(notebook.code, span_of(cell.begin, cell.end, 0));
      if (body.language != CellBody::Language::python) continue;
      pieces.emplace_back(List{number(cell.number), number(body.span.begin - cell.begin),
                               calls_in(notebook.code, body.span, true)});
    }
    return List{pieces, keywords_in(Module(path, notebook.code, notebook.cells).program),
                notebook.code};
  }
  Source source;
  decode_text(bytes.view(), source, 0);
  pieces.emplace_back(List{0, 0, calls_in(source.text, span_of(0, source.text.size(), 0), false)});
  return List{pieces, keywords_in(Module(path, source.text).program), ""};
}

}  // namespace
}  // namespace trainargs::python

int main() {
  for (std::string path; std::getline(std::cin, path);) {
    try {
      std::cout << trainargs::json_line(trainargs::python::describe(path)) << '\n';
    } catch (const trainargs::ReadFailure&) {
      std::cout << "null\n";
    }
  }
}
