// Where the output of `migrate` goes.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "project/walk.h"

namespace trainargs {

struct Destination {
  std::string file{};    // -o; "-" is standard output
  std::string folder{};  // --out-dir
  /// Whether the folder mirrors each path whole, and not only what lies below a single one.
  bool mirrors_whole_paths = false;

  [[nodiscard]] bool is_beside_input() const { return file.empty() && folder.empty(); }
};

class OutputPlaces {
 public:
  /// `paths` are all that the user named.
  OutputPlaces(Destination destination, const std::vector<std::string>& paths);

  /// "-" for standard output. `command` counts from 1 in a script with several, and is else 0.
  [[nodiscard]] std::string path_for(const Found& found, std::size_t command) const;

  /// Whether the user named a file of this stem as an input.
  [[nodiscard]] bool is_named_input(std::string_view path) const;

 private:
  Destination destination_;
  std::unordered_map<std::string, int> named_in_folder_;
  std::unordered_map<std::string, int> named_with_stem_;
};

}  // namespace trainargs
