// The pins of a notebook: its own `pip install` lines, in place of those of its project.
#include <algorithm>
#include <utility>

#include "base/system/system.h"
#include "base/text.h"
#include "project/pins/pins.h"
#include "syntax/python/magics.h"
#include "syntax/requirements/requirement.h"

namespace trainargs {
namespace {

bool upgrades(const Command& command) {
  return std::ranges::any_of(command, [](const Word& word) {
    const bool is_short = word.text.starts_with('-') && !word.text.starts_with("--");
    return word.text == "--upgrade" || (is_short && contains(word.text, "U"));
  });
}

/// A prefilter, which spares reading most shell lines.
bool names_a_library(std::string_view shell) {
  const std::string text = lower(shell);
  return std::ranges::any_of(kLibraries, [&](const LibraryInfo& library) {
    return contains(text, library.package.substr(0, library.package.find('-')));
  });
}

/// Where the code first takes something from a library of ours.
std::size_t first_import_in(std::string_view code) {
  std::size_t first = std::string_view::npos;
  for (const LibraryInfo& library : kLibraries) {
    const std::size_t at = os::find_linearly(code, concat("from ", library.module, " import"));
    first = std::min(first, at);
  }
  return first;
}

/// What the library's versions are after `pip install` of this requirement.
ReleaseSet installed(Library library, const Dependency& wanted, const std::optional<Pin>& before,
                     bool upgrade) {
  const ReleaseSet asked = wanted.versions ? versions_in(library, *wanted.versions) : ReleaseSet();
  if (asked.empty()) return all_versions(library);
  // pip leaves alone a version that will do.
  const bool stays = before && !upgrade && (before->versions - asked).empty();
  return stays ? before->versions : asked;
}

}  // namespace

Pins with_installs(const Source& notebook, Pins pins) {
  if (!notebook.notebook || notebook.notebook->shell.empty()) return pins;
  std::shared_ptr<Source> file;
  bool installs_any = false;
  const std::size_t first_import = first_import_in(notebook.text);
  for (const Span& text : notebook.notebook->shell) {
    if (!names_a_library(std::string_view(notebook.text).substr(text.begin, text.end - text.begin)))
      continue;
    const bool is_in_block = line_start(notebook.text, text.begin) != text.begin;
    // The code above has run with other versions, and that below needs a restart for these.
    const bool comes_late = text.begin > first_import;
    for (const Command& command : python::commands_of(notebook.text, text)) {
      for (const Word& word : python::installed_by(command)) {
        const std::optional<Dependency> wanted = parse_requirement(word.text, word.span);
        const std::optional<Library> library =
            wanted ? find_library(wanted->package) : std::nullopt;
        if (!library) continue;
        // A notebook that installs the libraries itself may run far from its project, as on Colab.
        if (!std::exchange(installs_any, true)) pins = {};
        std::optional<Pin>& pin = pins[*library];
        ReleaseSet versions = installed(*library, *wanted, pin, upgrades(command));
        if (is_in_block || comes_late || wanted->is_conditional)
          versions = versions | (pin ? pin->versions : all_versions(*library));
        if (pin && pin->versions == versions && !wanted->is_fork) continue;
        if (!file)
          file = std::make_shared<Source>(Source{notebook.path,
                                                 notebook.syntax,
                                                 notebook.text,
                                                 {},
                                                 notebook.secrets,
                                                 NotebookFile{{}, notebook.notebook->cells}});
        pin = Pin{versions,
                  file,
                  word.span,
                  versions == all_versions(*library),
                  allows_older(*library, wanted->versions),
                  wanted->is_fork};
      }
    }
  }
  return pins;
}

}  // namespace trainargs
