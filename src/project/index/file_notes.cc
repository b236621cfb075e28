#include "project/index/file_notes.h"

#include "base/failure.h"
#include "project/index/import_graph.h"
#include "project/index/training.h"
#include "syntax/document.h"
#include "syntax/encoding.h"
#include "syntax/python/limits.h"
#include "syntax/python/notebook.h"

namespace trainargs {

namespace {

std::optional<std::string> bytes_of_code(FileSystem& files, const std::string& path) {
  const std::size_t most =
      python::is_notebook(path) ? limits::kNotebookBytes : limits::kPythonBytes;
  std::optional<std::string> bytes = files.read_start(path, most + 1);
  if (bytes && bytes->size() > most) bytes.reset();
  return bytes;
}

std::optional<Source> code_in(std::string_view bytes, const std::string& path) {
  Source source{path, syntax_by_name(path).value_or(Syntax::python)};
  try {
    if (python::is_notebook(path)) {
      python::Notebook notebook = python::read_notebook(bytes);
      source.text = std::move(notebook.code);
      source.notebook = {"", std::move(notebook.cells)};
    } else {
      decode_text(bytes, source, 0);
    }
  } catch (const ReadFailure&) {
    // Text in another encoding still shows which names it has.
    if (source.text.empty()) return std::nullopt;
  }
  return source;
}

}  // namespace

std::optional<Source> read_code(FileSystem& files, const std::string& path) {
  const std::optional<std::string> bytes = bytes_of_code(files, path);
  return bytes ? code_in(*bytes, path) : std::nullopt;
}

std::string searchable_code(FileSystem& files, const std::string& path) {
  std::string bytes = bytes_of_code(files, path).value_or("");
  if (!python::is_notebook(path) && !encoding_of(bytes).byte_order_mark) return bytes;
  return code_in(bytes, path).value_or(Source()).text;
}

FileNotes take_notes(FileSystem& files, std::string path) {
  FileNotes notes{std::move(path)};
  const std::string code = searchable_code(files, notes.path);
  notes.words = WordFilter(code);
  if (syntax_by_name(notes.path) != Syntax::python) return notes;
  notes.imports = import_lines(code);
  notes.may_train = python::may_train(code, notes.imports, notes.words);
  return notes;
}

const std::vector<const FileNotes*>& NoteTaker::notes(FileSystem& files,
                                                      const std::vector<std::string>& paths) {
  const auto finish = [&](std::size_t at) -> const FileNotes& {
    Task& task = tasks_[at];
    std::call_once(task.done, [&] { task.notes = take_notes(files, paths[at]); });
    return task.notes;
  };
  std::call_once(started_, [&] { tasks_.resize(paths.size()); });
  for (std::size_t at = next_++; at < paths.size(); at = next_++) finish(at);
  std::call_once(finished_, [&] {
    for (std::size_t at = 0; at < paths.size(); ++at) all_.push_back(&finish(at));
  });
  return all_;
}

}  // namespace trainargs
