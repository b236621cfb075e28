#include "project/index/project_index.h"

#include <algorithm>
#include <set>

#include "base/not_found.h"
#include "project/index/index.h"
#include "project/walk.h"
#include "syntax/document.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

bool names_file(const python::Module& module, std::string_view file_name) {
  const python::Tree& tree = module.tree;
  for (python::NodeId node = 0; node < tree.nodes.size(); ++node) {
    if (tree.kind(node) != python::Kind::string && tree.kind(node) != python::Kind::formatted)
      continue;
    std::string_view text = tree.text_of(node);
    text = text.substr(0, text.find_last_not_of("\"'") + 1);
    if (!text.ends_with(file_name) || text.size() == file_name.size()) continue;
    if (contains("\"'/\\", text.substr(text.size() - file_name.size() - 1, 1))) return true;
  }
  return false;
}

/// The dotted names of the modules that importing this one may import at once.
std::vector<std::string> imported_at_once(const python::Tree& tree) {
  std::vector<std::string> names;
  for (python::NodeId node = 0; node < tree.nodes.size(); ++node) {
    const python::NodeId statement = tree.parent(node);
    if (tree.kind(node) != python::Kind::alias || tree.parent(tree.parent(statement)) != 0)
      continue;
    std::string path(tree.text_of(tree.child(node)));
    if (tree.kind(statement) == python::Kind::import_from) {
      const std::string_view from = tree.text_of(tree.child(statement));
      path = concat(from, from.ends_with('.') ? "" : ".", path);
    }
    const std::size_t dots = path.find_first_not_of('.');
    if (dots > 0) names.push_back(path.substr(0, dots));
    for (std::size_t end = dots; end != kNone;)
      names.push_back(path.substr(0, end = path.find('.', end + 1)));
  }
  return names;
}

}  // namespace

bool ProjectIndex::has_training_script(const FileSet& among) {
  FileSet scripts(among.size());
  for (const std::size_t at : files_that_may_have("__main__"))
    scripts[at] = among[at] && file_has(*python_files()[at], "__main__");
  return std::ranges::any_of(training_within(graph().with_imported(std::move(scripts))),
                             [](const python::Training* one) { return !one->trainers.empty(); });
}

ProjectIndex::Part ProjectIndex::part_in_training(const python::Module& module) {
  const FileSet importers = graph().with_importers(only(module));
  std::vector<const python::Module*> left;
  for (const python::Training* training : training_within(importers)) {
    if (training->trains()) left.push_back(training->module);
  }
  if (left.empty()) return has_training_script(importers) ? Part::maybe : Part::none;
  for (std::set<const python::Module*> seen; !left.empty();) {
    const python::Module* next = left.back();
    left.pop_back();
    if (next->path == module.path) return Part::sure;
    const auto place = places_.find(index_.absolute(next->path));
    if (place == places_.end() || !importers[place->second] || !seen.insert(next).second) continue;
    for (const std::string& name : imported_at_once(next->tree)) {
      if (const python::Module* found = index_.find(next->path, name)) left.push_back(found);
    }
  }
  return Part::maybe;
}

void ProjectIndex::list_files() {
  constexpr std::size_t kMostFiles = 20'000;
  Walk walk(index_.files(), {root_}, {}, Sought::programs);
  for (auto file = walk.next(); file && python_.paths.size() < kMostFiles; file = walk.next()) {
    const std::optional<Syntax> syntax = syntax_by_name(file->path);
    if (syntax == Syntax::python)
      python_.paths.push_back(std::move(file->path));
    else if ((syntax == Syntax::shell || syntax == Syntax::yaml) &&
             texts_.paths.size() < kMostFiles)
      texts_.paths.push_back(std::move(file->path));
  }
}

const ProjectIndex::Files& ProjectIndex::files_on(Shelf ProjectIndex::*which) {
  Shelf& shelf = this->*which;
  if (!index_.base_) {
    std::call_once(listed_, [&] { list_files(); });
    return shelf.taker.notes(index_.files(), shelf.paths);
  }
  std::call_once(shelf.taken_over, [&] {
    shelf.files = index_.base_->project(root_).files_on(which);
    for (const FileNotes*& file : shelf.files) {
      if (index_.changed_.contains(file->path))
        file = &shelf.changed.emplace_back(take_notes(index_.files(), file->path));
    }
  });
  return shelf.files;
}

const ImportGraph& ProjectIndex::graph() {
  const Files& files = python_files();
  std::call_once(linked_, [&] {
    for (std::size_t at = 0; at < files.size(); ++at) places_.emplace(files[at]->path, at);
    const auto has_same_imports = [](const FileNotes* ours, const FileNotes* theirs) {
      return ours == theirs || ours->imports == theirs->imports;
    };
    ProjectIndex* base = index_.base_ ? &index_.base_->project(root_) : nullptr;
    graph_ = base && std::ranges::equal(files, base->python_files(), has_same_imports)
                 ? base->graph()
                 : ImportGraph(files);
  });
  return graph_;
}

ProjectIndex::FileSet ProjectIndex::only(const python::Module& module) {
  graph();
  FileSet set(python_files().size());
  const auto place = places_.find(index_.absolute(module.path));
  if (place != places_.end()) set[place->second] = true;
  return set;
}

const std::vector<std::size_t>& ProjectIndex::files_that_may_have(std::string_view word) {
  return kept(candidates_, std::string(word), [&] {
    const Files& files = python_files();
    const WordFilter::Probe probe(word);
    std::vector<std::size_t> places;
    for (std::size_t at = 0; at < files.size(); ++at) {
      if (files[at]->words.may_have(probe)) places.push_back(at);
    }
    return places;
  });
}

bool ProjectIndex::file_has(const FileNotes& file, std::string_view word) {
  if (!file.words.may_have(word)) return false;
  if (index_.base_ && !index_.changed_.contains(file.path))
    return index_.base_->project(root_).file_has(file, word);
  return kept(words_, {&file, std::string(word)},
              [&] { return has_word(searchable_code(index_.files(), file.path), word); });
}

std::vector<const python::Training*> ProjectIndex::training_within(const FileSet& within) {
  const Files& files = python_files();
  FileSet is_read(files.size());
  std::vector<const python::Training*> found(files.size());
  std::vector<std::size_t> left;
  const auto want = [&](std::size_t at) {
    is_read[at] = true;
    left.push_back(at);
  };
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (within[at] && files[at]->may_train) want(at);
  }
  // A file may use a class of the project without naming any library.
  while (!left.empty()) {
    const std::size_t next = left.back();
    left.pop_back();
    const python::Module* module = index_.at(files[next]->path);
    if (!module) continue;
    const python::Training& training = index_.training_in(*module);
    if (training.matters()) found[next] = &training;
    if (training.offered.empty()) continue;
    const FileSet users = graph().with_importers(only(*module));
    for (std::size_t at = 0; at < files.size(); ++at) {
      const auto has = [&](const std::string& name) { return file_has(*files[at], name); };
      if (within[at] && users[at] && !is_read[at] && std::ranges::any_of(training.offered, has))
        want(at);
    }
  }
  std::erase(found, nullptr);
  return found;
}

const std::vector<const python::Training*>& ProjectIndex::training_modules() {
  const std::size_t count = python_files().size();
  std::call_once(surveyed_, [&] { training_ = training_within(FileSet(count, true)); });
  return training_;
}

std::vector<const python::Training*> ProjectIndex::training_under(const python::Module& module) {
  std::vector<const python::Training*> found = training_within(graph().with_imported(only(module)));
  const python::Training& own = index_.training_in(module);
  if (own.matters() && std::ranges::count(found, &own) == 0) found.push_back(&own);
  return found;
}

std::vector<const python::Module*> ProjectIndex::imported_by(const python::Module& module) {
  const Files& files = python_files();
  const FileSet imported = graph().with_imported(only(module));
  std::vector<const python::Module*> found;
  for (std::size_t at = 0; at < files.size(); ++at) {
    const python::Module* other = imported[at] ? index_.at(files[at]->path) : nullptr;
    if (other && other->path != module.path) found.push_back(other);
  }
  return found;
}

std::vector<const python::Module*> ProjectIndex::modules_naming(std::string_view file_name) {
  const std::vector<std::string_view> words = split(file_name, ".-+ ");
  std::vector<const python::Module*> found;
  for (const FileNotes* file : python_files()) {
    const auto may_have = [&](std::string_view word) { return file->words.may_have(word); };
    if (!std::ranges::all_of(words, may_have) || !file_has(*file, file_name)) continue;
    const python::Module* module = index_.at(file->path);
    if (module && names_file(*module, file_name)) found.push_back(module);
  }
  return found;
}

std::optional<std::vector<const python::Module*>> ProjectIndex::users_of(
    const python::Module& module, std::string_view word) {
  constexpr std::size_t kMostUsers = 24;
  const Files& files = python_files();
  const FileSet own = only(module);
  const FileSet users = graph().with_importers(own);
  std::vector<const FileNotes*> naming;
  for (const std::size_t at : files_that_may_have(word)) {
    if (users[at] && !own[at] && file_has(*files[at], word)) naming.push_back(files[at]);
    if (naming.size() > kMostUsers) return std::nullopt;
  }
  std::vector<const python::Module*> found;
  for (const FileNotes* file : naming) {
    found.push_back(index_.at(file->path));
    if (!found.back()) return std::nullopt;
  }
  return found;
}

}  // namespace trainargs
