#include "fix/notebook_file.h"

#include "base/failure.h"
#include "syntax/python/limits.h"
#include "syntax/python/notebook.h"

namespace trainargs {

std::optional<NotebookChange> change_notebook(FileSystem& files, const Source& checked,
                                              Source& fixed) {
  if (!fixed.notebook) return std::nullopt;
  std::optional<std::string> json = files.read_start(checked.path, limits::kNotebookBytes + 1);
  try {
    if (!json || python::read_notebook(*json).code != checked.text) return std::nullopt;
    std::string edited = python::with_sources(*json, fixed.notebook->outline);
    fixed.notebook->cells = python::read_notebook(edited).cells;
    const Secrets secrets{checked.secrets.values};
    return NotebookChange{{checked.path, Syntax::json, std::move(*json), {}, secrets},
                          {checked.path, Syntax::json, std::move(edited), {}, secrets}};
  } catch (const ReadFailure&) {
    return std::nullopt;
  }
}

}  // namespace trainargs
