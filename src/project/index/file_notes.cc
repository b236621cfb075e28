#include "project/index/file_notes.h"

#include "base/failure.h"
#include "project/index/import_graph.h"
#include "project/index/training.h"
#include "syntax/document.h"
#include "syntax/encoding.h"
#include "syntax/python/limits.h"
#include "syntax/python/notebook.h"

namespace trainargs {

std::optional<Source> read_code(FileSystem& files, const std::string& path) {
  const bool is_notebook = python::is_notebook(path);
  const std::size_t most = is_notebook ? limits::kNotebookBytes : limits::kPythonBytes;
  const std::optional<std::string> bytes = files.read_start(path, most + 1);
  if (!bytes || bytes->size() > most) return std::nullopt;
  Source source{path, syntax_by_name(path).value_or(Syntax::python)};
  try {
    if (is_notebook) {
      python::Notebook notebook = python::read_notebook(*bytes);
      source.text = std::move(notebook.code);
      source.notebook = {"", std::move(notebook.cells)};
    } else {
      decode_text(*bytes, source, 0);
    }
  } catch (const ReadFailure&) {
    // Text in another encoding still shows which names it has.
    if (source.text.empty()) return std::nullopt;
  }
  return source;
}

FileNotes take_notes(FileSystem& files, std::string path) {
  FileNotes notes{std::move(path)};
  const std::optional<Source> source = read_code(files, notes.path);
  if (!source) return notes;
  notes.words = WordFilter(source->text);
  if (source->syntax != Syntax::python) return notes;
  notes.imports = import_lines(source->text);
  notes.may_train = python::may_train(source->text, notes.imports, notes.words);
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
