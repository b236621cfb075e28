#include "cli/output_place.h"

#include <algorithm>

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
  for (const std::string_view part : split(folder, "/")) {
    if (part != ".") below += concat(part == ".." ? "__" : part, "/");
  }
  return below;
}

}  // namespace

OutputPlaces::OutputPlaces(const Arguments& arguments) : arguments_(arguments) {
  for (const std::string& path : arguments.paths) {
    if (arguments.paths.size() == 1 || !syntax_by_name(path)) continue;
    const bool is_pickle = last_part(path, '/') == kPickleName;
    ++named_in_folder_[disk::folder_of(without_dot(path))];
    if (!is_pickle) ++named_with_stem_[std::string(stem_of(without_dot(path)))];
  }
}

std::string OutputPlaces::path_for(const Found& found, std::size_t command) const {
  if (!arguments_.output.empty()) return arguments_.output;
  if (found.path == "-" && arguments_.out_dir.empty()) return "-";
  std::string folder = disk::folder_of(found.path);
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
  if (arguments_.out_dir.empty()) return folder + name;
  // One argument is the root of the mirror. Several keep their own paths, so that none collide.
  if (arguments_.paths.size() == 1 && !arguments_.paths_from_list)
    folder.erase(0, found.named ? folder.size() : found.root_length);
  return concat(arguments_.out_dir, arguments_.out_dir.ends_with('/') ? "" : "/", mirrored(folder),
                name);
}

Status OutputPlaces::put(const std::string& path, std::string_view text, const Found& found,
                         const Sources& inputs, Diagnostics& findings) const {
  const bool beside = arguments_.output.empty() && arguments_.out_dir.empty();
  if (!arguments_.dry_run && beside && !found.named && found.neighbours.leftover)
    disk::clear_leftover(path);
  if ((!beside || found.neighbours.output) && disk::is_file(path)) {
    if (std::ranges::any_of(
            inputs, [&](const Source& input) { return disk::is_same_file(input.path, path); }) ||
        last_part(path, '/') == kPickleName ||
        named_with_stem_.contains(std::string(stem_of(without_dot(path))))) {
      findings
          .error(Rule::output_conflict, {}, {},
                 concat("the output, ", path, ", is an input, and inputs are never changed"))
          .with_help(
              "name another output with `-o`, or edit in place with `trainargs check --fix`");
      return Status::conflict;
    }
    if (!arguments_.dry_run && (found.named || !beside)) disk::clear_leftover(path);
    if (disk::read_start(path, text.size() + 1) == text) return Status::unchanged;
    if (!arguments_.force) {
      findings.error(Rule::output_conflict, {}, {}, concat(path, " exists, and has other content"))
          .with_help("`trainargs diff` compares the two, and `--force` replaces it");
      return Status::conflict;
    }
  }
  if (arguments_.dry_run) return Status::would_write;
  if (!beside) disk::make_folders(disk::folder_of(path));
  const std::string cause = disk::write_atomically(path, text);
  if (cause.empty()) return Status::written;
  findings.error(Rule::write_failed, {}, {}, concat("cannot write ", path, ": ", cause))
      .with_help(beside ? "`--out-dir` writes elsewhere" : "");
  return Status::failed;
}

}  // namespace trainargs
