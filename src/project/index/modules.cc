#include "project/index/modules.h"

#include <algorithm>

#include "base/failure.h"
#include "base/system/paths.h"
#include "syntax/encoding.h"
#include "syntax/python/limits.h"

namespace trainargs {
namespace {

/// Only its classes, names, parsers and trainers are asked for, and they are a small part of it.
std::unique_ptr<const python::Module> read_module(const std::string& path, std::string_view bytes) {
  try {
    Source source;
    decode_text(bytes, source, 0);
    python::Program program = python::read_program(source.text, 0);
    std::erase_if(program.objects, [](const python::Object& object) {
      return object.parsed_classes.empty() && !object.class_name.ends_with("Parser") &&
             !object.class_name.ends_with("Trainer");
    });
    program.objects.shrink_to_fit();
    program.loose_reads = std::vector<python::AttributeRead>();
    return std::make_unique<const python::Module>(python::Module{path, std::move(program)});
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

const python::Module* ProjectModules::at(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = by_path_.find(path); known != by_path_.end()) return known->second.get();
  }
  const std::optional<std::string> bytes = files_.read_start(path, limits::kPythonBytes + 1);
  std::unique_ptr<const python::Module> module = bytes ? read_module(path, *bytes) : nullptr;
  const std::scoped_lock lock(mutex_);
  return by_path_.try_emplace(path, std::move(module)).first->second.get();
}

const python::Module* ProjectModules::below(const std::string& folder,
                                            const std::string& relative) {
  const python::Module* package =
      at(concat(folder, relative, relative.empty() ? "" : "/", "__init__.py"));
  return package || relative.empty() ? package : at(concat(folder, relative, ".py"));
}

const std::vector<std::string>& ProjectModules::roots_of(const std::string& folder) {
  constexpr int kMostFoldersUp = 8;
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

const python::Module* ProjectModules::find(const std::string& from, std::string_view name) {
  const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
  std::string relative(name.substr(dots));
  std::ranges::replace(relative, '.', '/');
  std::string folder = folder_of(from);
  for (std::size_t i = 1; i < dots; ++i) folder = folder_above(folder);
  if (dots > 0) return below(folder, relative);
  // A copy of Transformers is a pin: it is judged as the release that it was made from.
  if (name.substr(0, name.find('.')) == "transformers") return nullptr;
  for (const std::string& root : roots_of(folder)) {
    if (const python::Module* module = below(root, relative)) return module;
  }
  return nullptr;
}

}  // namespace trainargs
