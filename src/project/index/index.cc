#include "project/index/index.h"

#include <algorithm>

#include "base/failure.h"
#include "base/system/paths.h"
#include "project/index/file_notes.h"
#include "project/project_root.h"

namespace trainargs {
namespace {

/// Null for code that is past a limit.
std::shared_ptr<const python::Module> module_if_readable(const std::string& path, Source source) {
  try {
    return python::module_from(path, std::move(source));
  } catch (const ReadFailure&) {
    return nullptr;
  }
}

}  // namespace

std::string folder_above(const std::string& folder) {
  if (folder.empty() || folder == "./") return "../";
  if (folder.ends_with("../") || folder.ends_with("/./")) return folder + "../";
  return os::is_root(folder) ? folder
                             : folder_of(std::string_view(folder).substr(0, folder.size() - 1));
}

Index::Index(FileSystem& overlay, Index& base, const std::vector<std::string>& changed)
    : files_(overlay), searched_(base.searched_), base_(&base) {
  for (const std::string& path : changed) changed_.insert(files_.real_path(path));
}

const std::string& Index::working_folder() {
  std::call_once(located_, [&] {
    working_folder_ = files_.real_path(".");
    if (!working_folder_.ends_with('/')) working_folder_ += '/';
  });
  return working_folder_;
}

std::string Index::shortened(const std::string& real_path) {
  return real_path.substr(real_path.starts_with(working_folder()) ? working_folder().size() : 0);
}

std::string Index::absolute(const std::string& shortened_path) {
  return os::is_absolute(shortened_path) ? shortened_path : working_folder() + shortened_path;
}

Index::Slot* Index::slot_of(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_spelling_.find(path); known != by_spelling_.end())
      return known->second;
  }
  Slot* slot = base_ ? base_->slot_of(path) : nullptr;
  std::string real;
  if (slot && changed_.contains(absolute(slot->path))) slot = nullptr;
  if (!slot && files_.status(path).is_file()) real = files_.real_path(path);
  const std::scoped_lock lock(mutex_);
  if (!real.empty()) {
    const auto [entry, is_new] = by_real_path_.try_emplace(real);
    slot = &entry->second;
    if (is_new) slot->path = shortened(real);
  }
  return by_spelling_[path] = slot;
}

const python::Module* Index::at(const std::string& path) {
  Slot* slot = slot_of(path);
  if (!slot) return nullptr;
  std::call_once(slot->read, [&] {
    if (std::optional<Source> source = read_code(files_, path))
      slot->module = module_if_readable(slot->path, std::move(*source));
  });
  return slot->module.get();
}

std::shared_ptr<const python::Module> Index::module_of(const Source& source,
                                                       std::string_view bytes) {
  Slot* slot = slot_of(source.path);
  if (slot && files_.read_start(source.path, bytes.size() + 1) == bytes) {
    std::call_once(slot->read, [&] { slot->module = module_if_readable(slot->path, source); });
    // A fix may have been written since the index read the file.
    if (slot->module && slot->module->text == source.text) return slot->module;
  }
  return python::module_from(slot ? slot->path : source.path, source);
}

const python::Module* Index::below(const std::string& folder, const std::string& relative) {
  const python::Module* package =
      at(concat(folder, relative, relative.empty() ? "" : "/", "__init__.py"));
  return package || relative.empty() ? package : at(concat(folder, relative, ".py"));
}

const std::vector<std::string>& Index::roots_of(const std::string& folder) {
  constexpr int kMostFoldersUp = 8;
  if (base_) return base_->roots_of(folder);
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = roots_.try_emplace(folder);
  std::string above = folder;
  for (int step = 0; is_new && step < kMostFoldersUp; ++step, above = folder_above(above)) {
    entry->second.push_back(above);
    if (files_.status(above + "src").is_folder()) entry->second.push_back(above + "src/");
    if (os::is_root(above) || files_.status(above + ".git").exists()) break;
  }
  return entry->second;
}

const python::Module* Index::find(const std::string& from, std::string_view name) {
  const std::string folder = folder_of(from);
  std::string key = concat(folder, name);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = imports_.find(key); known != imports_.end()) return known->second;
  }
  const python::Module* found = resolve(folder, name);
  const std::scoped_lock lock(mutex_);
  return imports_[std::move(key)] = found;
}

const python::Module* Index::resolve(std::string folder, std::string_view name) {
  const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
  std::string relative(name.substr(dots));
  std::ranges::replace(relative, '.', '/');
  for (std::size_t i = 1; i < dots; ++i) folder = folder_above(folder);
  if (dots > 0) return below(folder, relative);
  // A copy of Transformers is a pin: it is judged as the release that it was made from.
  if (name.substr(0, name.find('.')) == "transformers") return nullptr;
  for (const std::string& root : roots_of(folder)) {
    if (const python::Module* module = below(root, relative)) return module;
  }
  return nullptr;
}

std::optional<std::vector<const python::Module*>> Index::users_of(const python::Module& module,
                                                                  std::string_view word) {
  return project_around(module).users_of(module, word);
}

const python::Training& Index::training_in(const python::Module& module) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = trainings_.find(&module); known != trainings_.end())
      return known->second;
  }
  python::Training training = python::find_training(module, *this);
  const std::scoped_lock lock(mutex_);
  return trainings_.try_emplace(&module, std::move(training)).first->second;
}

ProjectIndex& Index::project(const std::string& root) {
  const std::scoped_lock lock(mutex_);
  return projects_.try_emplace(root, *this, root).first->second;
}

ProjectIndex& Index::project_around(const python::Module& module) {
  const std::string folder = folder_of(module.path);
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = project_of_folder_.find(folder); known != project_of_folder_.end())
      return *known->second;
  }
  Found found{absolute(module.path)};
  if (!searched_.empty() && found.path.starts_with(searched_)) {
    found.is_argument = false;
    found.root_length = searched_.size();
  }
  ProjectIndex& around = project(root_of(files_, found));
  const std::scoped_lock lock(mutex_);
  project_of_folder_.emplace(folder, &around);
  return around;
}

}  // namespace trainargs
