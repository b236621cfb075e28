// Feeds bytes to the reader of Python, or to that of notebooks if they start with a brace.
#include <cstdint>

#include "base/failure.h"
#include "claims.h"
#include "project/index/lineage.h"
#include "syntax/python/magics.h"
#include "syntax/python/notebook.h"

namespace trainargs::python {
namespace {

void check_program(const Module& module, std::string_view text) {
  for (const Object& object : module.program.objects) {
    static_cast<void>(lineage_of(object.class_name, module, nullptr));
    for (const Entry& entry : object.keywords) {
      check_span(entry.key_span, text);
      check_span(entry.value.span(), text);
      const Span& key = entry.key_span;
      require(key.form == Form::block || text.substr(key.begin, key.end - key.begin) == entry.key,
              "a key that can be edited stands at its span");
    }
  }
  for (const ShellText& shell : module.program.shell) {
    for (const Command& command : commands_of(text, shell.span)) {
      for (const Word& word : installed_by(command)) check_span(word.span, text);
    }
  }
}

void check_notebook(std::string_view json) {
  const Notebook notebook = read_notebook(json);
  check_program({"", notebook.code, notebook.cells}, notebook.code);
  const std::string outline = outline_of(json, notebook.cells);
  require(read_notebook(outline).code == notebook.code, "an outline has the same code");
  if (notebook.cells.empty() || notebook.cells.back().begin == notebook.cells.back().end) return;
  const Cell& cell = notebook.cells.back();
  const Splice change{cell.begin, cell.end, "\"\\\n\t"};
  try {
    require(read_notebook(spliced(json, notebook_splices(json, {change}))).code ==
                concat(notebook.code.substr(0, cell.begin), change.text, "\n"),
            "an edit changes the code as it says");
  } catch (const ReadFailure&) {
    require(false, "an edited notebook can be read");
  }
}

}  // namespace
}  // namespace trainargs::python

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace trainargs::python;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (bytes.starts_with('{')) {
      check_notebook(bytes);
    } else {
      check_program({"", std::string(bytes)}, bytes);
    }
  } catch (const trainargs::ReadFailure& failure) {
    trainargs::check_span(failure.finding().span, bytes);
  }
  return 0;
}
