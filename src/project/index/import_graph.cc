#include "project/index/import_graph.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/not_found.h"
#include "base/text.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

constexpr std::string_view kImport = "import";
constexpr std::string_view kPackageFile = "/__init__.py";

/// The words of a statement from `at` on, less comments, and less each `as` with its name.
std::vector<std::string_view> imported_names(std::string_view code, std::size_t& at) {
  std::vector<std::string_view> names;
  bool in_parentheses = false;
  bool is_alias = false;
  while (at < code.size() && code[at] != ')' && code[at] != ';' &&
         (code[at] != '\n' || in_parentheses)) {
    const std::size_t begin = at;
    while (at < code.size() && (is_word_character(code[at]) || code[at] == '.')) ++at;
    if (const std::string_view word = code.substr(begin, at - begin); !word.empty()) {
      if (!is_alias && word != "as") names.push_back(word);
      is_alias = word == "as";
    } else if (code[at] == '#' || code[at] == '\\') {
      at = std::min(code.find('\n', at), code.size()) + (code[at] == '\\' ? 1 : 0);
    } else if (code[at++] == '(') {
      in_parentheses = true;
    }
  }
  return names;
}

/// Finds files by the path that an import spells: "a/b" for both a/b.py and a/b/__init__.py.
class ModuleFinder {
 public:
  explicit ModuleFinder(std::span<const FileNotes* const> files) {
    for (std::uint32_t file = 0; file < files.size(); ++file) {
      std::string_view path = files[file]->path;
      if (!path.ends_with(".py")) continue;
      const bool is_package = path.ends_with(kPackageFile);
      path = path.substr(0, path.rfind(is_package ? '/' : '.'));
      by_last_name_[last_part(path, '/')].push_back({path, file});
      if (is_package) packages_.insert(path);
    }
  }

  /// Adds what importing the dotted name from a folder may give.
  void add(std::string_view name, const std::string& from, std::vector<std::uint32_t>& out) const {
    const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
    if (dots < name.size() && !by_last_name_.contains(last_part(name, '.'))) return;
    std::string path = dots == 0 ? "/" : from;
    for (std::size_t i = 1; i < dots; ++i) path = folder_above(path);
    for (const char c : name.substr(dots)) path += c == '.' ? '/' : c;
    if (path.ends_with('/')) path.pop_back();
    const auto namesakes = by_last_name_.find(last_part(path, '/'));
    if (namesakes == by_last_name_.end()) return;
    std::vector<std::uint32_t> near;
    std::vector<std::uint32_t> far;  // which `sys.path` or an installation can bring within reach
    for (const auto& [spelled, file] : namesakes->second) {
      if (!spelled.ends_with(path)) continue;
      const std::string_view root = spelled.substr(0, spelled.size() - path.size());
      if (from.starts_with(concat(root, "/"))) {
        near.push_back(file);
      } else if (!packages_.contains(root)) {
        far.push_back(file);
      }
    }
    for (const std::uint32_t file : near.empty() ? far : near) out.push_back(file);
  }

 private:
  std::unordered_map<std::string_view, std::vector<std::pair<std::string_view, std::uint32_t>>>
      by_last_name_;
  std::unordered_set<std::string_view> packages_;
};

std::vector<std::uint32_t> imports_of(const FileNotes& file, const ModuleFinder& finder) {
  const std::string folder = folder_of(file.path);
  std::vector<std::uint32_t> found;
  for (const std::string_view line : split(file.imports, "\n")) {
    const std::vector<std::string_view> words = split(line);
    const std::string_view module = words[0];
    // The packages on the way run too.
    for (std::size_t dot = module.find('.', module.find_first_not_of('.')); dot != kNone;
         dot = module.find('.', dot + 1))
      finder.add(module.substr(0, dot), folder, found);
    finder.add(module, folder, found);
    for (const std::string_view name : std::span(words).subspan(1))
      finder.add(concat(module, module.ends_with('.') ? "" : ".", name), folder, found);
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

}  // namespace

std::string import_lines(std::string_view code) {
  constexpr std::size_t kLongestLead = 300;
  std::string lines;
  for (std::size_t at = find_word(code, kImport); at != kNone; at = find_word(code, kImport, at)) {
    std::string_view lead = code.substr(0, at).substr(at - std::min(at, kLongestLead));
    std::size_t start = lead.find_last_of("\n;:");
    const auto is_continued = [&] {
      return start != kNone &&
             (lead.substr(0, start).ends_with('\\') || lead.substr(0, start).ends_with("\\\r"));
    };
    while (is_continued()) start = lead.find_last_of("\n;:", start - 1);
    lead.remove_prefix(start + 1);
    const std::vector<std::string_view> before = split(lead, " \t\r\n\\");
    at += kImport.size();
    if (before.empty()) {
      for (const std::string_view name : imported_names(code, at)) (lines += name) += '\n';
    } else if (before.size() == 2 && before[0] == "from") {
      lines += concat(before[1], " ", join(imported_names(code, at), " "), "\n");
    }
  }
  return lines;
}

ImportGraph::ImportGraph(std::span<const FileNotes* const> files) : importers_(files.size()) {
  const ModuleFinder finder(files);
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    imports_.push_back(imports_of(*files[file], finder));
    for (const std::uint32_t imported : imports_.back()) importers_[imported].push_back(file);
  }
}

ImportGraph::FileSet ImportGraph::closure(FileSet files, const Edges& edges) {
  std::vector<std::uint32_t> left;
  for (std::uint32_t file = 0; file < files.size(); ++file) {
    if (files[file]) left.push_back(file);
  }
  while (!left.empty()) {
    const std::uint32_t file = left.back();
    left.pop_back();
    for (const std::uint32_t next : edges[file]) {
      if (!files[next]) left.push_back(next);
      files[next] = true;
    }
  }
  return files;
}

}  // namespace trainargs
