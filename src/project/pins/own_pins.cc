// The pins that a checked file has in itself.
#include <algorithm>

#include "base/failure.h"
#include "base/not_found.h"
#include "base/system/system.h"
#include "base/text.h"
#include "catalog/clashes.h"
#include "project/pins/claims.h"
#include "project/pins/pin_files.h"
#include "syntax/python/magics.h"
#include "syntax/requirements/install_commands.h"
#include "syntax/shell/launch.h"
#include "syntax/shell/shell_blocks.h"

namespace trainargs {
namespace {

std::shared_ptr<const Source> shared_copy(const Source& source) {
  Source copy{source.path, source.syntax, source.text, {}, source.secrets};
  if (source.notebook) copy.notebook = NotebookFile{{}, source.notebook->cells};
  return std::make_shared<const Source>(std::move(copy));
}

/// Follows a file's install commands, one after the other.
class Installs {
 public:
  Installs(const Source& source, const Pins& project) : source_(source), project_(project) {}

  /// One that is not `sure` may not run, or runs after some of the training.
  void run(const Command& command, bool sure) {
    Dependencies found;
    read_install(command, found);
    for (const Library library : kAllLibraries) {  // `-r requirements.txt` may bring them back
      if (!found.includes.empty() && own_[library] && project_[library])
        own_[library] = either(*own_[library], *project_[library]);
    }
    for (const Dependency& asked : found.all) {
      const std::optional<Library> library = find_library(asked.package);
      if (library) install(*library, asked, sure && !asked.is_conditional);
    }
  }

  [[nodiscard]] Pins result() {
    // A notebook that chooses its own Trainer may run far from its project, as on Colab.
    const bool stands_alone =
        source_.notebook && std::ranges::any_of(kAllLibraries, [&](Library library) {
          return own_[library] && !own_[library]->is_bare &&
                 (library == Library::transformers || builds_on_transformers(library));
        });
    Pins offered = project_;
    for (const Library library : kAllLibraries) {
      if (stands_alone && !own_[library]) offered[library].reset();
    }
    inherit(own_, offered);
    return std::move(own_);
  }

 private:
  void install(Library library, const Dependency& asked, bool sure) {
    if (!file_) file_ = shared_copy(source_);
    Claims one;
    one.add(asked, file_, source_.notebook ? PinRank::required : PinRank::installed);
    const PinClaim& claim = one.by_library[library][0];
    if (source_.notebook) own_.add_unread(one.unread);  // a script's folder has those of a script
    std::optional<Pin>& pin = own_[library];
    const std::optional<Pin>& before = pin && !pin->is_bare ? pin : project_[library];
    const bool is_there = (pin && !pin->is_bare) || !source_.notebook;
    if (before && is_there && leaves_alone(claim, *before)) return;
    if (sure || claim.pin.is_bare) {
      pin = claim.pin;
      return;
    }
    pin = either(claim.pin, before.value_or(pin_for(library, {asked.package}, file_)));
  }

  const Source& source_;
  const Pins& project_;
  std::shared_ptr<const Source> file_;
  Pins own_;
};

/// Where the code first takes something from a library of ours.
std::size_t first_import_in(std::string_view code) {
  std::size_t first = kNone;
  for (const LibraryInfo& library : kLibraries)
    first = std::min(first, os::find_linearly(code, concat("from ", library.module, " import")));
  return first;
}

Pins pins_of_notebook(const Source& notebook, const Pins& project) {
  Installs installs(notebook, project);
  std::optional<std::size_t> first_import;
  for (auto [magic, syntax] : notebook.embedded) {
    if (syntax != Syntax::shell) continue;
    const auto text = std::string_view(notebook.text).substr(magic.begin, magic.end - magic.begin);
    if (!may_install_library(text)) continue;
    if (!first_import) first_import = first_import_in(notebook.text);
    const bool is_in_block = line_start(notebook.text, magic.begin) != magic.begin;
    // The code above has run with other versions, and that below needs a restart for these.
    const bool comes_late = magic.begin > *first_import;
    if (text.starts_with("%conda ") || text.starts_with("%mamba ")) ++magic.begin;
    for (const Command& command : python::commands_of(notebook.text, magic))
      installs.run(command, !is_in_block && !comes_late);
  }
  return installs.result();
}

bool starts_training(const Command& command) {
  const std::optional<CommandLine> line = launched_script(command);
  return line && !line->flags.empty() && !among({"pip", "venv", "uv", "setup.py"}, line->script);
}

Pins pins_of_script(const Source& script, const Pins& project) {
  Installs installs(script, project);
  const std::vector<BlockEdge> edges = block_edges(script.text, 0);
  auto edge = edges.begin();
  std::ptrdiff_t depth = 0;
  bool has_trained = false;
  for (const Command& command : read_shell(script.text, 0)) {
    for (; edge != edges.end() && edge->offset <= command[0].span.begin; ++edge)
      depth += edge->kind == BlockEdge::Kind::end ? -1 : 1;
    installs.run(command, depth == 0 && !has_trained);
    has_trained = has_trained || starts_training(command);
  }
  return installs.result();
}

Pins pins_of_header(const Source& script, Pins project) {
  const Dependencies found = read_dependencies(DependencyFile::script_header, script.text);
  if (found.all.empty()) return project;
  const std::shared_ptr<const Source> file = shared_copy(script);
  Claims claims;
  for (const Dependency& asked : found.all) claims.add(asked, file, PinRank::required);
  return weigh(claims, project);
}

}  // namespace

Pins with_installs(const Source& source, Pins pins) {
  try {
    if (source.notebook) return pins_of_notebook(source, pins);
    if (source.syntax == Syntax::python) return pins_of_header(source, pins);
    if (source.syntax == Syntax::shell && may_install_library(source.text))
      return pins_of_script(source, pins);
  } catch (const ReadFailure& failure) {
    // A shell script that does not parse has a finding of its own.
    if (source.syntax == Syntax::python)
      pins.add_unread(
          std::array{UnreadPin{shared_copy(source), failure.finding().span, failure.what()}});
  }
  return pins;
}

}  // namespace trainargs
