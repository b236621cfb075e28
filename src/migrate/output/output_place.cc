#include "migrate/output/output_place.h"

#include "base/system/paths.h"
#include "base/text.h"

namespace trainargs {
namespace {

std::string_view stem_of(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return dot == std::string_view::npos || contains(path.substr(dot), "/") ? path
                                                                          : path.substr(0, dot);
}

std::string_view without_dot(std::string_view path) {
  return path.starts_with("./") ? path.substr(2) : path;
}

/// A path's folders as a place below --out-dir, which it must not lead out of.
std::string mirrored(std::string_view folder) {
  std::string below;
  // The colon of a drive can be in no other name.
  const std::string_view separators = os::kPathStyle == os::PathStyle::windows ? "/:" : "/";
  for (const std::string_view part : split(folder, separators)) {
    if (part != ".") below += concat(part == ".." ? "__" : part, "/");
  }
  return below;
}

}  // namespace

OutputPlaces::OutputPlaces(Destination destination, const std::vector<std::string>& paths)
    : destination_(std::move(destination)) {
  for (const std::string& path : paths) {
    if (paths.size() == 1 || !syntax_by_name(path) || is_origin_path(path)) continue;
    const bool is_pickle = last_part(path, '/') == kPickleName;
    ++named_in_folder_[folder_of(without_dot(path))];
    if (!is_pickle) ++named_with_stem_[std::string(stem_of(without_dot(path)))];
  }
}

std::string OutputPlaces::path_for(const Found& found, std::size_t command) const {
  if (!destination_.file.empty()) return destination_.file;
  if (found.path == "-" && destination_.folder.empty()) return "-";
  std::string folder = folder_of(found.path);
  const std::string_view file = last_part(found.path, '/');
  std::string name(kOutputName);
  const auto count = [](const auto& counts, std::string_view key) {
    const auto found_count = counts.find(std::string(key));
    return found_count == counts.end() ? 0 : found_count->second;
  };
  if (file != kPickleName && (command > 0 || count(named_in_folder_, without_dot(folder)) > 1)) {
    const bool stem_is_shared = count(named_with_stem_, stem_of(without_dot(found.path))) > 1;
    name = concat(stem_is_shared ? file : stem_of(file),
                  command > 0 ? concat(".", std::to_string(command)) : "", ".", name);
  }
  if (destination_.folder.empty()) return folder + name;
  // One argument is the root of the mirror. Several keep their own paths, so that none collide.
  if (!destination_.mirrors_whole_paths)
    folder.erase(0, found.is_argument ? folder.size() : found.root_length);
  if (const std::size_t scheme = folder.find("://"); scheme != std::string::npos)
    folder.erase(scheme, 2);
  return concat(destination_.folder, destination_.folder.ends_with('/') ? "" : "/",
                mirrored(folder), name);
}

bool OutputPlaces::is_named_input(std::string_view path) const {
  return named_with_stem_.contains(std::string(stem_of(without_dot(path))));
}

}  // namespace trainargs
